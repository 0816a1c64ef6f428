from datetime import UTC, datetime

import pytest
from django.core.management import call_command

from detection.core.errors import UserError
from detection.pipelines.live import allowed_hosts
from summaries.models import Article, Feed
from summaries.pipelines.news import articles, polling
from summaries.sources.fetch import fetch
from tests.feed_server import MODIFIED, rss
from tests.study import NOW

QUIETLY = {"now": NOW, "on_rejection": print}


@pytest.fixture
def site(db, feed_server):
    allowed_hosts.allow(feed_server.host)
    return feed_server


def titles():
    return sorted(Article.objects.values_list("title", flat=True))


@pytest.mark.parametrize("time", ["10:30:00 BST", "11:30:00 CEST", "09:30:00 GMT", "05:30:00 EDT"])
def test_an_address_is_followed_and_summer_time_is_understood(site, time):
    site.feed = rss("First story", published=f"Thu, 13 May 2021 {time}")
    articles.import_url(f"{site.url}/moved", **QUIETLY)
    article = Article.objects.get()
    assert article.url == f"{site.url}/story/0"
    assert article.published_at == datetime(2021, 5, 13, 9, 30, tzinfo=UTC)


def test_a_feed_that_drips_meets_the_deadline(site):
    options = {"allowed_hosts": [site.host], "conditions": {}, "deadline_seconds": 0.3}
    with pytest.raises(UserError, match="slow: no whole answer within"):
        fetch(f"{site.url}/drip", "slow", **options)


def test_a_story_under_a_new_link_is_stored_once_and_a_failing_feed_holds_up_no_other(site):
    for path in ("gone", "huge", "feed"):
        polling.follow(f"{site.url}/{path}")
    articles.poll_feeds(**QUIETLY)
    site.feed = rss("Second story", "First story")
    articles.poll_feeds(**QUIETLY)
    assert titles() == ["First story", "Second story"]
    errors = [feed.error.partition(": ")[2] for feed in Feed.objects.order_by("url")]
    assert errors == ["", "the server answered 404", "a feed may have at most 20 MB"]


def test_only_a_feed_that_was_stored_is_asked_for_conditionally(site):
    polling.follow(f"{site.url}/feed")
    site.feed, good = b"<html></html>", site.feed
    articles.poll_feeds(**QUIETLY)
    site.feed = good
    for _ in range(3):
        articles.poll_feeds(**QUIETLY)
    asked = [request.headers["If-Modified-Since"] for request in site.requests]
    assert asked == [None, None, MODIFIED, MODIFIED]
    assert site.requests[-1].headers["If-None-Match"]
    assert (titles(), Feed.objects.get().error) == (["First story"], "")


def test_a_private_feed_is_refused_when_entered_and_when_no_longer_allowed(site):
    polling.follow(f"{site.url}/feed")
    call_command("feeds", refuse_host=site.host)
    articles.poll_feeds(**QUIETLY)
    assert "is a private address" in Feed.objects.get().error
    with pytest.raises(UserError, match=f"--allow-host {site.host}"):
        call_command("feeds", add=f"{site.url}/moved")
    with pytest.raises(UserError, match="is a private address"):
        call_command("import_news", f"{site.url}/feed")
    assert not site.requests


def test_a_feeds_password_is_sent_and_never_shown(site, capsys):
    polling.follow(f"http://me:sesame@{site.host}/feed")
    articles.poll_feeds(**QUIETLY)
    call_command("feeds")
    assert site.requests[0].headers["Authorization"] == "Basic bWU6c2VzYW1l"
    assert "sesame" not in capsys.readouterr().out + Article.objects.get().url
    call_command("feeds", remove=f"{site.url}/feed")
    assert not Feed.objects.exists()


def test_the_shipped_feeds_are_off_until_turned_on(site):
    assert not Feed.objects.exists()
    polling.follow(f"{site.url}/feed")
    call_command("feeds", shipped="on")
    assert Feed.objects.count() == 1 + len(polling.shipped_feeds()) > 10
    call_command("feeds", shipped="off")
    assert Feed.objects.count() == 1


def test_an_admin_allows_a_host_and_adds_a_feed_on_the_page(admin_client, feed_server):
    def post(**data):
        return admin_client.post("/settings/feeds/", data, follow=True).text

    assert "is a private address" in post(add=feed_server.url)
    post(allow_host=feed_server.host)
    assert "Being read" in post(add=feed_server.url)
    assert "not an http(s) address" in post(add="javascript:alert(1)")
    assert "None yet" in post(remove=feed_server.url)
