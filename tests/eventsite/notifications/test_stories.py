"""Who is told of which story, and when."""

from datetime import UTC, datetime, timedelta

import pytest
from django.contrib.auth.models import User

from detection.models import Event
from eventsite.models import Notice
from eventsite.notifications.queueing import next_morning, queue_stories
from eventsite.notifications.stage import announce, watch
from summaries.models import StoryEvent
from tests.made_events import area_named, make_event
from tests.study import NOW


def told(receiver):
    """Return the ids of the events in each story of each notice."""
    return [
        [[event["id"] for event in story["events"]] for story in notice["data"]["stories"]]
        for notice in receiver.notices()
    ]


def test_a_story_is_told_once_however_it_grows_merges_or_splits(subscribe, receiver):
    subscribe()
    weaker = make_event()
    stronger = make_event("storm", beside=weaker, severity=30)
    announce(now=NOW)
    later = make_event(area="Cardiff", beside=weaker)
    announce(now=NOW)
    elsewhere = make_event()
    StoryEvent.objects.filter(event=later).update(story=elsewhere.in_story.story)
    absorbing = make_event()
    Event.objects.filter(id=weaker.id).update(standing="withdrawn", merged_into=absorbing)
    announce(now=NOW)
    assert told(receiver) == [[[stronger.id, weaker.id]]]


def test_old_events_lesser_alarms_and_events_without_a_story_yet_tell_nobody(subscribe, receiver):
    subscribe()
    make_event(day=NOW.date() - timedelta(4))
    make_event(standing="alarm")
    make_event().in_story.delete()
    announce(now=NOW)
    assert told(receiver) == []


def test_a_subscription_chooses_by_area_group_and_severity(subscribe, receiver):
    subscribe(areas=["Leeds"], groups=["flood"], min_severity=8, wants_topics=False)
    wanted = [
        make_event(),
        make_event(area="York", scope="cluster", neighbour_ids=[area_named("Leeds").id]),
        make_event(area="Everywhere", scope="nationwide"),
    ]
    make_event(area="Everywhere", scope="nationwide", settings={"name": "paper"})
    make_event(area="Cardiff")
    make_event("flu")
    make_event(None)
    make_event(severity=7.9)
    announce(now=NOW)
    assert sorted(told(receiver)) == [[[event.id]] for event in wanted]


def test_topics_come_beside_the_chosen_groups(subscribe, receiver):
    subscribe(groups=["flu"])
    topic = make_event(None)
    announce(now=NOW)
    assert told(receiver) == [[[topic.id]]]


def test_a_digest_waits_for_the_morning_and_leaves_out_what_was_withdrawn(subscribe, receiver):
    subscribe(is_digest=True)
    first, withdrawn = make_event(), make_event("flu")
    announce(now=NOW)
    second = make_event("storm", severity=30)
    Event.objects.filter(id=withdrawn.id).update(standing="withdrawn")
    announce(now=NOW + timedelta(hours=6, minutes=59))
    assert told(receiver) == []
    watch(now=NOW + timedelta(hours=7))
    Event.objects.filter(id=withdrawn.id).update(standing="event")
    for hours in (8, 31, 55):
        announce(now=NOW + timedelta(hours=hours))
    assert told(receiver) == [[[second.id], [first.id]], [[withdrawn.id]]]


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        pytest.param((3, 27, 6), (3, 27, 7), id="before it, today"),
        pytest.param((3, 27, 8), (3, 28, 6), id="over the change of clocks"),
    ],
)
def test_the_morning_is_local(settings, now, expected):
    settings.TIME_ZONE = "Europe/London"
    assert next_morning(datetime(2021, *now, tzinfo=UTC)) == datetime(2021, *expected, tzinfo=UTC)


def test_a_notice_whose_events_were_all_withdrawn_is_dropped(subscribe, receiver):
    subscribe()
    make_event()
    queue_stories(now=NOW)
    Event.objects.update(standing="withdrawn")
    watch(now=NOW)
    assert (told(receiver), Notice.objects.count()) == ([], 0)


def test_someone_who_has_left_is_told_nothing(subscribe, receiver):
    subscribe()
    make_event()
    queue_stories(now=NOW)
    User.objects.update(is_active=False)
    announce(now=NOW)
    assert told(receiver) == []
