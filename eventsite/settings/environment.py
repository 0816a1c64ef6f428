"""The environment variables that configure an installation."""

import math
import os
import secrets
import zoneinfo
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import SplitResult, unquote, urlsplit

import platformdirs
from filelock import FileLock

from detection.core.errors import UserError
from detection.core.method import Method
from eventsite.embedded import layout

LOOPBACK = ("localhost", "127.0.0.1", "::1")
MIN_SECRET_CHARACTERS = 50
_SMTP_PORTS = {"smtp": 587, "smtps": 465, "smtp+plain": 25}


@dataclass(frozen=True)
class MailServer:
    host: str = ""
    port: int = 0
    user: str = ""
    password: str = ""
    starttls: bool = False
    tls: bool = False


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
    workload = _number("EVENTSITE_FALSE_EVENTS_PER_MONTH", Method.false_events_per_month)
    if not 0 < workload <= 1000:
        raise UserError("EVENTSITE_FALSE_EVENTS_PER_MONTH: expected a number above 0, up to 1000")
    return Method(
        name,
        false_events_per_month=workload,
        min_mu_max=_number("EVENTSITE_MIN_MU_MAX", Method.min_mu_max),
        max_posts_per_author=_number("EVENTSITE_MAX_POSTS_PER_AUTHOR", Method.max_posts_per_author),
    )


def words(variable: str) -> list[str]:
    return os.environ.get(variable, "").replace(",", " ").split()


def choice(variable: str, *choices: str) -> str:
    """Return the variable's value, which is the first choice if it is unset."""
    text = os.environ.get(variable) or choices[0]
    if text.lower() not in choices:
        raise UserError(f"{variable}: {text!r} is none of {', '.join(choices)}")
    return text.lower()


def whole_number(variable: str, default: int, *, least: int, most: int) -> int:
    value = _number(variable, default)
    if not (value.is_integer() and least <= value <= most):
        raise UserError(f"{variable}: expected a whole number from {least} to {most}")
    return int(value)


def site_url() -> SplitResult | None:
    """Return the address at which people reach the site, if it is given."""
    expected = "an address with no path, such as https://events.example.org"
    url = _url("EVENTSITE_URL", ("http", "https"), expected)
    if url and (url.path.strip("/") or url.query or url.username):
        raise UserError(f"EVENTSITE_URL: expected {expected}")
    return url


def mail_server() -> MailServer:
    """`smtp://` insists on STARTTLS, unless the server is on this machine."""
    url = _url("EVENTSITE_SMTP_URL", tuple(_SMTP_PORTS), "smtp://USER:PASSWORD@HOST:PORT")
    if url is None:
        return MailServer()
    return MailServer(
        host=url.hostname or "",
        port=url.port or _SMTP_PORTS[url.scheme],
        user=unquote(url.username or ""),
        password=unquote(url.password or ""),
        starttls=url.scheme == "smtp" and url.hostname not in LOOPBACK,
        tls=url.scheme == "smtps",
    )


def given_secret_key() -> str:
    key = os.environ.get("EVENTSITE_SECRET_KEY", "")
    if 0 < len(key) < MIN_SECRET_CHARACTERS:
        raise UserError(
            f"EVENTSITE_SECRET_KEY: expected {MIN_SECRET_CHARACTERS} characters or more"
        )
    return key


def secret_key() -> str:
    """Return this home's key, which signs sessions and links, making it on first use."""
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


def _url(variable: str, schemes: tuple[str, ...], expected: str) -> SplitResult | None:
    """The message never repeats the value, which can hold a password."""
    if not (text := os.environ.get(variable)):
        return None
    with suppress(ValueError):
        url = urlsplit(text)
        if url.scheme in schemes and url.hostname and url.port != 0:
            return url
    raise UserError(f"{variable}: expected {expected}")


def _number(variable: str, default: float) -> float:
    text = os.environ.get(variable) or str(default)
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise UserError(f"{variable}: {text!r} is not a number")
    return value
