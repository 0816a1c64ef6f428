import os
import subprocess
import sys

import pytest

from detection.core.errors import UserError
from eventsite.settings import environment
from eventsite.settings.environment import MailServer


def test_djangos_deployment_check_is_clean_in_production():
    done = subprocess.run(
        [sys.executable, "-m", "eventsite", "check", "--deploy", "--fail-level", "DEBUG"],
        env=os.environ | {"EVENTSITE_URL": "https://events.example.org"},
        capture_output=True,
        text=True,
    )
    assert done.stdout == "System check identified no issues (0 silenced).\n", done.stderr


def test_each_home_makes_its_own_private_key(tmp_path, monkeypatch):
    keys = []
    for name in ("first", "second", "first"):
        monkeypatch.setenv("EVENTSITE_HOME", str(tmp_path / name))
        keys.append(environment.secret_key())
    assert keys[0] == keys[2] != keys[1]
    assert (tmp_path / "first" / "secret_key").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("smtp://me%40x:p%2Fw@mail", MailServer("mail", 587, "me@x", "p/w", starttls=True)),
        ("smtps://mail", MailServer("mail", 465, tls=True)),
        ("smtp+plain://relay", MailServer("relay", 25)),
        ("smtp://127.0.0.1:1025", MailServer("127.0.0.1", 1025)),
    ],
)
def test_mail_is_encrypted_unless_it_stays_here_or_is_told_not_to_be(monkeypatch, url, expected):
    monkeypatch.setenv("EVENTSITE_SMTP_URL", url)
    assert environment.mail_server() == expected


@pytest.mark.parametrize(
    ("variable", "value", "read"),
    [
        ("EVENTSITE_SMTP_URL", "smtp://me:hush/@mail", environment.mail_server),
        ("EVENTSITE_URL", "events.example.org", environment.site_url),
        ("EVENTSITE_URL", "https://example.org/events", environment.site_url),
        ("EVENTSITE_SECRET_KEY", "hush", environment.given_secret_key),
        ("EVENTSITE_FALSE_EVENTS_PER_MONTH", "0", environment.method),
    ],
)
def test_a_bad_setting_is_named_and_no_secret_repeated(monkeypatch, variable, value, read):
    monkeypatch.setenv(variable, value)
    with pytest.raises(UserError, match=variable) as refusal:
        read()
    assert "hush" not in str(refusal.value)
