"""The environment variables that configure an installation."""

import math
import os
import secrets
import zoneinfo
from pathlib import Path

import platformdirs
from filelock import FileLock

from detection.core.errors import UserError
from detection.core.method import Method
from eventsite.embedded import layout


def home() -> Path:
    given = os.environ.get("EVENTSITE_HOME")
    return Path(given or platformdirs.user_data_dir("eventsite")).expanduser().resolve()


def is_demo() -> bool:
    return os.environ.get("EVENTSITE_DEMO") == "1"


def time_zone() -> str:
    name = os.environ.get("EVENTSITE_TIME_ZONE") or "UTC"
    try:
        zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        raise UserError(f"EVENTSITE_TIME_ZONE: {name!r} is no zone; try Europe/London") from error
    return name


def method() -> Method:
    name = os.environ.get("EVENTSITE_METHOD") or Method.name
    if name not in ("best", "paper"):
        raise UserError(f"EVENTSITE_METHOD: {name!r} is neither best nor paper")
    return Method(
        name,
        min_mu_max=_number("EVENTSITE_MIN_MU_MAX", Method.min_mu_max),
        max_posts_per_author=_number("EVENTSITE_MAX_POSTS_PER_AUTHOR", Method.max_posts_per_author),
    )


def words(variable: str) -> list[str]:
    return os.environ.get(variable, "").replace(",", " ").split()


def secret_key() -> str:
    """Return the key that signs sessions and links, making it on first use."""
    path = home() / "secret_key"
    if not path.exists():
        layout.make_home(path.parent)
        with FileLock(path.with_suffix(".lock")):
            if not path.exists():
                draft = path.with_suffix(".new")
                draft.touch(mode=0o600)
                draft.write_text(secrets.token_urlsafe(48))
                draft.rename(path)
    return path.read_text()


def _number(variable: str, default: float) -> float:
    text = os.environ.get(variable) or str(default)
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise UserError(f"{variable}: {text!r} is not a number")
    return value
