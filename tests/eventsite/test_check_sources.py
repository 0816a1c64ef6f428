import pytest
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models import Post
from detection.models.source import Source, SourceDay
from detection.pipelines.live import allowed_hosts
from summaries.models import Article, Feed
from summaries.pipelines.news import polling
from tests import mail_server, networks
from tests.collecting import add
from tests.networks import TOKEN, ago


@pytest.fixture
def servers(db, feed_server, settings):
    with (
        networks.jetstream(ago(minutes=1)) as bluesky,
        networks.polled(networks.Mastodon()) as mastodon,
        networks.polled(networks.X()) as x,
        mail_server.receiving() as inbox,
    ):
        for text in ("a flood on Bluesky", "lunch"):
            bluesky.post(text)
        mastodon.post("only lunch here", created_at=ago(minutes=1))
        for n in range(25):
            x.post(f"flood {n} on X", ago(minutes=5))
        add("bluesky", bluesky)
        add("mastodon", mastodon)
        add("x", x, token=TOKEN, monthly_cap_usd=5)
        allowed_hosts.allow(feed_server.host)
        polling.follow(f"{feed_server.url}/feed")
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", inbox.port
        yield mastodon, x, inbox


def stored():
    return [list(model.objects.order_by("pk").values()) for model in (Source, Feed, Post, Article)]


def test_it_shows_what_came_back_and_changes_nothing(servers, capsys):
    _, x, inbox = servers
    before = stored()
    call_command("check_sources")
    said = capsys.readouterr().out
    assert said.count(": ok\n") == 5
    assert "sent 2 posts: 2 usable, 1 in its scope.\n  In scope: a flood on Bluesky" in said
    assert "Outside it: only lunch here" in said
    assert "1 article, 0 rejected.\n  2021-05-13T09:30:00Z First story" in said
    assert ("X bills for 10 posts" in said, x.billed) == (True, 10)
    assert (stored(), SourceDay.objects.count(), inbox.messages) == (before, 0, [])


def test_each_failure_is_shown_without_the_token_and_holds_up_no_other(
    servers, feed_server, capsys
):
    _, x, inbox = servers
    x.faults, feed_server.feed, inbox.answer = [401], b"<html></html>", "550 No"
    before = stored()
    with pytest.raises(UserError, match="3 of 5 sources failed"):
        call_command("check_sources", mail_to="me@example.org")
    said = capsys.readouterr().out
    assert "x: FAILED\n  the server answered 401" in said
    assert "/feed: FAILED\n  not an RSS or Atom feed" in said
    assert "550" in said.partition("mail: FAILED")[2]
    assert (TOKEN in said, stored()) == (False, before)


def test_only_those_named_are_tried(servers):
    mastodon, x, inbox = servers
    call_command("check_sources", "mail", mail_to="me@example.org")
    assert [message["To"] for message in inbox.messages] == ["me@example.org"]
    with pytest.raises(UserError, match="nobody: not a collector"):
        call_command("check_sources", "x", "nobody")
    assert mastodon.requests == x.requests == []
