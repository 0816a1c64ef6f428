import random
import re
from datetime import UTC, datetime

import psycopg
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from detection.models import Area, Event, EventType, KeywordGroup, Post, Triage
from eventsite.events import changes
from eventsite.privacy import retention
from summaries.models import Article, NewsLink, Story, StoryEvent, Summary
from tests.clients import Mirror
from tests.made_events import make_event
from tests.study import background, burst, posts_on


def on_server(api):
    ids = Event.objects.values_list("id", flat=True)
    return {id: api.get(f"/api/v1/events/{id}/").json() for id in ids}


def test_a_mirror_follows_growth_a_merge_and_a_withdrawal(api, study):
    mirror = Mirror(api)

    def in_leeds():
        study.detect()
        mirror.catch_up()
        assert mirror.events == on_server(api)
        return [e for _, e in sorted(mirror.events.items()) if e["area"]["name"] == "Leeds"]

    study.analyse(background(range(36)) + burst(30) + burst(34, 200))
    assert [e["post_count"] for e in in_leeds()] == [42, 202]
    study.add(burst(30, 10))
    assert [e["post_count"] for e in in_leeds()] == [52, 202]
    study.add(burst(31, 80) + burst(32, 120) + burst(33, 160))
    whole, absorbed = in_leeds()
    assert (whole["end"], absorbed["merged_into"]) == ("2021-04-04", whole["id"])
    study.watch("type,group,alias\nfood,lunch,lunch\n", replace=True)
    assert [e["standing"] for e in in_leeds()] == ["withdrawn", "withdrawn"]
    study.detect()
    assert mirror.catch_up() == set()


def test_a_mirror_sees_every_kind_of_write(api, event):
    mirror = Mirror(api)
    story = Story.objects.create(title="Another")
    for write in (
        lambda: Triage.objects.create(event=event, state="escalated"),
        lambda: Summary.objects.update(title="Retitled"),
        lambda: StoryEvent.objects.update_or_create(event=event, defaults={"story": story}),
        lambda: Article.objects.update(title="Corrected"),
        lambda: NewsLink.objects.all().delete(),
        lambda: Area.objects.filter(name="Leeds").update(name="Loidis"),
        lambda: KeywordGroup.objects.update(name="deluge"),
        lambda: EventType.objects.update(name="water"),
        lambda: Post.objects.filter(id=event.summary.gist_top[0][1]).delete(),
    ):
        mirror.catch_up()
        before = mirror.events[event.id]
        write()
        mirror.catch_up()
        assert mirror.events == on_server(api)
        assert mirror.events[event.id] != before


def test_every_table_that_an_event_is_read_from_is_watched(api, event):
    with CaptureQueriesContext(connection) as queries:
        api.get(f"/api/v1/events/{event.id}/")
    read = set(re.findall(r'(?:FROM|JOIN) "((?:detection|summaries)_\w+)"', str(list(queries))))
    with connection.cursor() as cursor:
        cursor.execute("SELECT tgrelid::regclass FROM pg_trigger WHERE tgname = 'touch_events'")
        watched = {name for (name,) in cursor}
    assert "detection_post" in read
    assert read - watched <= {"summaries_story"}  # Of which only the id is shown.


@pytest.mark.parametrize("seed", range(3))
def test_writes_between_pages_are_not_lost(api, seed):
    chance, mirror = random.Random(seed), Mirror(api)
    ids = [make_event().id for _ in range(6)]
    for _ in range(15):
        Event.objects.filter(id__in=chance.sample(ids, 2)).update(severity=chance.randrange(3))
        mirror.pull_page(chance.randint(1, 2))
    mirror.catch_up()
    assert mirror.events == on_server(api)


@pytest.mark.django_db(transaction=True)
def test_a_change_that_commits_late_is_not_skipped(api):
    slow, quick, mirror = make_event(), make_event(), Mirror(api)
    mirror.catch_up()
    with psycopg.connect(**connection.get_connection_params()) as other:
        other.execute("UPDATE detection_event SET standing = 'withdrawn' WHERE id = %s", [slow.id])
        Event.objects.filter(id=quick.id).update(severity=99)
        assert mirror.catch_up() == {quick.id}
    assert mirror.catch_up() == {slow.id}
    assert mirror.events[slow.id]["standing"] == "withdrawn"


def test_a_cursor_from_before_a_restore_is_refused(api):
    make_event()
    cursor = Mirror(api).pull_page()["cursor"]
    assert api.get("/api/v1/changes/", {"cursor": cursor + "0"}).status_code == 410
    changes.void_cursors()
    assert api.get("/api/v1/changes/", {"cursor": cursor}).status_code == 410
    assert len(Mirror(api).catch_up()) == 1


def test_a_mirror_drops_top_posts_that_a_purge_took_with_their_month(api, study):
    study.analyse(background(range(33)) + burst(30, 200) + posts_on(31, 30))
    mirror = Mirror(api)
    mirror.catch_up()
    retention.purge(7, now=datetime(2021, 4, 8, tzinfo=UTC))
    mirror.catch_up()
    assert mirror.events == on_server(api)
    assert "canal bank gave way by" not in str(mirror.events)
