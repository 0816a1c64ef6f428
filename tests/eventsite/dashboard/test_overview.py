from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from detection.models import Area, Event, Stage, Topic, Triage
from eventsite import cycle
from eventsite.dashboard import wording
from eventsite.dashboard.charts.sparklines import Sparkline, sparklines
from eventsite.dashboard.overview import ranking
from eventsite.dashboard.overview.data_status import DataStatus
from eventsite.models import Visit
from summaries.models import NewsLink, StoryEvent
from summaries.pipelines import marks
from tests.study import NOW, background, copy_of, day


def listed(client, query=""):
    return [row.report.event.id for row in client.get(f"/?{query}").context["rows"]]


IS_LISTED = {
    "area=leeds&keyword_group=flood&event_type=weather&kind=alarm&state=new": True,
    "area=Cardiff": False,
    "event_type=symptom": False,
    "kind=topic": False,
    "state=closed": False,
    "since=2021-03-21&until=2021-03-21": True,
    "since=2021-03-22": False,
    "q=CANAL+leeds": True,
    "q=collapses": True,
    'q="bank+collapses"': True,
    "q=canal+bakery": False,
    "q=%25": False,
    "q=share": False,
    "bbox=-2,53,-1,54": True,
    "bbox=170,53,-1,54": True,
    "bbox=-4,51,-3,52": False,
    "min_severity=1e6": False,
}


def test_the_list_and_the_map_follow_the_filter(admin_client, event):
    for query, is_listed in IS_LISTED.items():
        page = admin_client.get(f"/?{query}").context
        assert [row.report.event for row in page["rows"]] == [event] * is_listed, query
        assert [mark["name"] for mark in page["map"]["marks"]] == ["Leeds"] * is_listed, query


def test_search_ignores_headlines_that_are_not_shown(admin_client, admin_user, event):
    link = NewsLink.objects.get(summary=event.id, article__title__contains="collapses")
    marks.mark_link(event, link.article_id, admin_user.id, False, now=NOW)
    NewsLink.objects.filter(article__title__contains="evacuated").update(is_found=False)
    assert listed(admin_client, "q=collapses") == listed(admin_client, "q=evacuated") == []


@pytest.mark.parametrize("query", ["since=soon", "bbox=1,2", "bbox=nan,0,1,1", "q=%00", "state=x"])
def test_a_bad_choice_is_explained(admin_client, db, query):
    response = admin_client.get(f"/?{query}&page=x")
    assert response.status_code == 400
    assert response.text.count('class="notice error" role="alert">') == 1


def test_an_empty_list_says_why(admin_client, study, monkeypatch):
    def why(query=""):
        return admin_client.get(f"/?{query}").context["empty"].reason

    assert why() == "no_posts"
    study.analyse(background(range(5)))
    assert why() == "short_history"
    study.add(background(range(7, 22)))
    assert why() == "waiting"
    study.detect()
    assert why() == "quiet"
    assert why(f"since={day(5)}&until={day(6)}") == why(f"since={day(30)}") == "not_collected"
    assert why(f"until={day(8)}") == "short_history"
    assert {why(query) for query in ("area=Leds", "keyword_group=x", "event_type=x")} == {"no_fit"}
    assert "11 of these days were not collected" in admin_client.get(f"/?until={day(30)}").text
    monkeypatch.setattr(cycle, "summarise_events", lambda method: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        study.detect()
    assert why() == "failed"
    assert "Summaries: the last run failed" in admin_client.get("/").text


def test_an_area_is_not_called_quiet_inside_a_wider_event(admin_client, event):
    cardiff = Area.objects.get(name="Cardiff")
    everywhere = copy_of(event, area=Area.objects.everywhere())
    assert admin_client.get("/?area=Cardiff").context["empty"].reason == "everywhere"
    Event.objects.filter(id=everywhere.id).update(area=event.area, neighbour_ids=[cardiff.id])
    assert listed(admin_client, "area=Cardiff") == [everywhere.id]
    (mark,) = admin_client.get("/?area=Cardiff").context["map"]["marks"]
    assert set(mark["areas"]) == {cardiff.id, event.area_id}


def test_trust_gives_the_latest_post_the_gaps_and_overdue_stages(event):
    noon = datetime(2021, 3, 24, 12, tzinfo=UTC)
    Stage.objects.update(succeeded_at=noon)
    status = DataStatus(noon + timedelta(minutes=5))
    assert (status.latest_post_at, status.gaps) == (noon, [(day(5), day(6))])
    assert status.verdict == "good"
    later = DataStatus(noon + timedelta(minutes=90))
    assert later.verdict == "warning"
    assert "Keyword alarms" in [stage.name for stage in later.stalled]


def test_the_timeline_shows_every_day_whatever_the_dates_chosen(admin_client, event):
    timeline = admin_client.get(f"/?area=Leeds&since={day(2)}&until={day(3)}").context["timeline"]
    assert (timeline.days, timeline.gaps, timeline.chosen) == (24, [(5, 2)], (2, 2))
    assert {path.split(",")[0] for path in timeline.bars.values()} - {""} == {"M20.1"}


def test_this_weeks_open_events_come_before_stronger_ones(event):
    recent, dismissed = (copy_of(event, end=day(40), severity=severity) for severity in (5, 6))
    Triage.objects.create(event=dismissed, state="dismissed")
    ranked = ranking.ranked(Event.objects.filter(area=event.area), "urgent", day(41))
    assert list(ranked) == [recent, event, dismissed]


def test_a_story_is_listed_once_with_its_events_inside(admin_client, event):
    weaker, apart = copy_of(event, severity=5), copy_of(event, severity=4)
    StoryEvent.objects.create(event=weaker, story=event.in_story.story)
    rows = admin_client.get("/?area=Leeds").context["rows"]
    assert [(row.report.event, row.others) for row in rows] == [(event, [weaker]), (apart, [])]


def test_a_sparkline_counts_every_area_of_its_event(event):
    event.area, event.neighbour_ids = Area.objects.get(name="Cardiff"), [event.area_id]
    assert sparklines([event])[event.id].alarm == "M21,30v-30.0h.8V30"


def test_a_topics_sparkline_adds_up_its_hours_by_local_day(event):
    topic = copy_of(event, kind="topic", group=None)
    noon = int(datetime(2021, 3, 21, 12, tzinfo=UTC).timestamp())
    Topic.objects.create(event=topic, hours=[[noon, 5], [noon + 3600, 5], [noon + 36_000, 5]])
    with timezone.override("Asia/Riyadh"):
        drawn = sparklines([topic])[topic.id]
    assert drawn == Sparkline(alarm="M21,30v-30.0h.8V30", usual="M22,30v-15.0h.8V30")


def test_more_events_take_no_more_queries(admin_client, event):
    copy_of(event)  # It has no summary, so the map looks up its area.
    admin_client.get("/")
    with CaptureQueriesContext(connection) as few:
        admin_client.get("/")
    for severity in range(30):
        copy_of(event, severity=severity)
    with CaptureQueriesContext(connection) as many:
        assert len(listed(admin_client)) == 25
    assert len(many) <= len(few)


def test_new_means_since_the_visit_before_this_one(admin_client, admin_user, event):
    Visit.objects.create(user=admin_user, seen_at=NOW + timedelta(1), seen_up_to=NOW)
    assert listed(admin_client, "new=true") == []
    # Its run began before that visit, and ended after it.
    began = NOW + timedelta(minutes=5)
    fresh = copy_of(event, created_at=began, updated_at=began)
    assert listed(admin_client, "new=true") == listed(admin_client, "new=true") == [fresh.id]
    assert "New since your last visit: 1" in admin_client.get("/").text
    assert admin_client.get("/export/?new=true&format=json").getvalue().count(b'"kind"') == 1


@pytest.mark.parametrize(
    ("changes", "today", "words"),
    [
        ({}, 21, "41 posts from 37 people, 6 expected, second day"),
        ({}, 30, "41 posts from 37 people, 6 expected, over 2 days"),
        ({"start": day(10)}, 22, "41 posts from 37 people, 6 expected, day 12"),
        ({"author_count": None, "start": day(21)}, 30, "41 posts, 6 expected"),
        (
            {"post_count": 1200, "author_count": 1, "expected_count": 0.2, "start": day(21)},
            30,
            "1,200 posts from 1 person, hardly any expected",
        ),
    ],
)
def test_size_in_words(changes, today, words):
    figures = {"post_count": 41, "author_count": 37, "expected_count": 6.2, "start": day(20)}
    assert wording.size_of(Event(end=day(21), **figures | changes), day(today)) == words
