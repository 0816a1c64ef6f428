import io
from datetime import timedelta

import pytest
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models.source import AllowedHost, Source
from tests.networks import TOKEN
from tests.study import NOW

LOCAL = ("--url", "127.0.0.1:9")


@pytest.fixture
def run(watching, monkeypatch, capsys):
    AllowedHost.objects.create(name="127.0.0.1:9")

    def run(*arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO(f"{TOKEN}\n"))
        call_command("collectors", *arguments)
        return capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("bluesky", *LOCAL), "needs a scope"),
        (("bluesky", *LOCAL, "--keywords", " , "), "needs a scope"),
        (("bluesky", *LOCAL, "--languages", "english"), "not a language code"),
        (("bluesky", *LOCAL, "--hashtags", "flu"), "takes no hashtags"),
        (("bluesky", "--url", "wss://127.0.0.1:8", "--languages", "en"), "private address"),
        (("mastodon", "--languages", "en"), "needs an instance"),
        (("mastodon", "--url", "a:b@127.0.0.1:9", "--languages", "en"), "without a password"),
        (("x", *LOCAL, "--keywords", "flu"), "needs a bearer token"),
        (("x", *LOCAL, "--keywords", "flu", "--token"), "needs a monthly cap"),
        (("x", *LOCAL, "--languages", "en", "--token", "--monthly-cap-usd", "5"), "language alone"),
        (("x", *LOCAL, "--query", "a" * 513, "--token", "--monthly-cap-usd", "5"), "X takes 512"),
        (("api", "a b", "--languages", "en"), "a name is"),
        (("api", "--languages", "en", "--disk-cap-mb", "0"), "the disk cap"),
    ],
)
def test_a_bad_collector_is_refused_with_the_cause(run, arguments, cause):
    with pytest.raises(UserError, match=cause):
        run("add", *arguments)
    assert not Source.objects.exists()


def test_a_collector_is_added_paused_and_removed_and_its_token_never_shown(run):
    listed = run("add", "mastodon", *LOCAL, "--keywords", "flu", "--watched-keywords", "--token")
    assert "mastodon (https://127.0.0.1:9): starting\n  Keywords: flood; flooded; flu" in listed
    assert (Source.objects.get().token, TOKEN in listed) == (TOKEN, False)
    with pytest.raises(UserError, match="has this name already"):
        run("add", "api", "mastodon", "--languages", "en")
    AllowedHost.objects.create(name="127.0.0.1:8")
    with pytest.raises(UserError, match="a token is not sent to another address"):
        run("change", "mastodon", "--url", "127.0.0.1:8")
    assert "paused" in run("pause", "mastodon")
    assert run("remove", "mastodon") == ""
    assert Source.objects.get().token == ""


@pytest.mark.parametrize(
    ("minutes_ago", "fields", "state"),
    [
        ({"configured_at": 1}, {}, "starting"),
        ({}, {}, "silent"),
        ({"configured_at": 1, "heard_at": 60}, {}, "silent"),
        ({"heard_at": 1, "complete_to": 1}, {}, "collecting"),
        ({"heard_at": 1, "complete_to": 60}, {}, "behind"),
        ({"heard_at": 1}, {"error": "500"}, "retrying"),
        ({"heard_at": 16}, {"error": "500"}, "silent"),
        ({"heard_at": 600}, {"kind": "api"}, "collecting"),
        ({}, {"is_enabled": False}, "paused"),
    ],
)
def test_a_source_that_stops_is_told_from_one_that_collects(minutes_ago, fields, state):
    times = {
        name: NOW - timedelta(minutes=n)
        for name, n in ({"configured_at": 999} | minutes_ago).items()
    }
    assert Source(**times, **fields).state(NOW) == state


def test_an_admin_sets_one_up_on_the_page_and_never_sees_the_token_again(run, admin_client):
    form = {"name": "town", "url": "127.0.0.1:9", "token": TOKEN, "disk_cap_mb": 50}
    refused = admin_client.post("/settings/collectors/add/?kind=mastodon", form)
    assert (refused.status_code, "needs a scope" in refused.text) == (400, True)
    form["keywords"] = "<b>flu</b>\r\nsore throat, cough"
    listed = admin_client.post("/settings/collectors/add/?kind=mastodon", form, follow=True)
    assert "&lt;b&gt;flu&lt;/b&gt;, cough, sore throat" in listed.text
    page = f"/settings/collectors/{Source.objects.get().id}/"
    assert TOKEN not in refused.text + listed.text + admin_client.get(page).text
    admin_client.post(page, form | {"token": "", "disk_cap_mb": 60})
    admin_client.post("/settings/collectors/", {"name": "town", "action": "pause"})
    source = Source.objects.get()
    assert (source.token, source.disk_cap_mb, source.is_enabled) == (TOKEN, 60, False)
