import pytest
from django.core.management import call_command

from detection.pipelines.live import allowed_hosts
from eventsite.jobs import runner
from eventsite.models import Job
from summaries.models import Article
from tests.feed_server import rss

PAGE = "/settings/feeds/"


@pytest.fixture
def address(db, feed_server):
    allowed_hosts.allow(feed_server.host)
    return f"{feed_server.url}/feed"


def test_a_worker_reads_a_feed_when_it_is_added_and_when_asked(admin_client, feed_server, address):
    assert "Being read" in admin_client.post(PAGE, {"add": address}, follow=True).text
    admin_client.post(PAGE, {"read": address})
    assert (feed_server.requests, Job.objects.count()) == ([], 1)
    runner.run_jobs()
    page = admin_client.get(PAGE).text
    assert ("Articles in it: 1" in page, "First story" in page) == (True, True)
    assert "Being read" not in page

    feed_server.feed = rss("Cats &amp;amp; dogs", "First story")
    admin_client.post(PAGE, {"read": address})
    runner.run_jobs()
    page = admin_client.get(PAGE).text
    assert ("Articles in it: 2" in page, "Cats &amp; dogs" in page) == (True, True)
    assert Job.objects.latest("id").report["stored"] == 1


def test_a_feed_that_cannot_be_used_says_why(admin_client, feed_server, address):
    feed_server.feed = rss("First story", published="some day")
    admin_client.post(PAGE, {"add": address})
    runner.run_jobs()
    assert "every row was rejected; row 1: published_at" in admin_client.get(PAGE).text
    assert Job.objects.get().state == "failed"


def test_the_command_reads_a_feed_as_it_adds_it(address, capsys):
    call_command("feeds", add=address)
    assert capsys.readouterr().out.endswith("\t1 article\n")
    assert Article.objects.get().title == "First story"
