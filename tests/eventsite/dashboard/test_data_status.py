"""The line above the list is green only while everything that feeds it works."""

from datetime import timedelta

import pytest
from django.utils import timezone

from detection.models import Day, Stage
from detection.models.source import Source
from detection.pipelines.live import setup
from eventsite.dashboard.overview.data_status import DataStatus
from eventsite.monitoring import problems
from summaries.models import Feed
from summaries.pipelines.news import articles

UP_TO_DATE = "Detection is up to date."


@pytest.fixture
def now(db):
    now = timezone.now()
    Stage.objects.create(name="detection", succeeded_at=now)
    return now


@pytest.fixture
def source(now):
    Day.objects.create(day=timezone.localdate(now), post_count=5, is_stale=False)
    return setup.add("town", "api", now=now - timedelta(9), languages=["en"])


def said(now):
    status = DataStatus(now)
    return status.verdict, status.sentence


@pytest.mark.parametrize(
    "changes",
    [
        pytest.param([{}], id="save"),
        pytest.param([{"is_enabled": False}, {"is_enabled": True}], id="pause and resume"),
        pytest.param([{"languages": ["fr"]}], id="a new scope"),
    ],
)
def test_a_silent_collector_stays_a_problem_until_it_is_heard(source, now, changes):
    Source.objects.update(heard_at=now - timedelta(2))
    for change in changes:
        source = setup.change(source, now=now, **change)
    assert said(now) == ("error", "Something is not running.")
    assert [problem.name for problem in problems.current(now)] == [f"source {source.id}"]
    Source.objects.update(heard_at=now)
    assert said(now) == ("good", UP_TO_DATE)


def test_a_collector_that_is_paused_or_was_never_heard_is_not_green(source, now):
    source = setup.change(source, now=now, is_enabled=False)
    assert said(now) == ("warning", "Collection is paused.")
    setup.change(source, now=now, is_enabled=True)
    assert said(now) == ("warning", "A collector is not up to date.")


def test_failing_feeds_are_not_green(source, now, admin_client):
    Source.objects.update(heard_at=now)
    Feed.objects.bulk_create(
        [Feed(url="https://one.example", error="404"), Feed(url="https://two.example")]
    )
    assert said(now) == ("warning", "Some news feeds are failing.")
    Feed.objects.update(error="404")
    assert said(now)[0] == "error"
    assert "every feed is failing" in admin_client.get("/").text


def test_a_home_with_only_news_says_how_fresh_that_is(study, now, admin_client):
    file = study.file(
        f"published_at,title,url\n{now.isoformat()},Bakery wins,https://one.example/1"
    )
    articles.import_file(file, now=now, on_rejection=print, use=articles.Use(watch=True))
    page = admin_client.get("/")
    assert page.context["status"].verdict == "good"
    for words in ("No posts. News up to", UP_TO_DATE, "No outbreak in the news"):
        assert words in page.text
    assert admin_client.get("/?until=2020-01-01").context["empty"].reason == "not_collected"
