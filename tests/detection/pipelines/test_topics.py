from datetime import UTC, datetime, timedelta

import polars as pl
import pytest
from django.contrib.auth.models import User
from django.db import transaction

from detection.core.method import Method
from detection.core.topics import features, stream
from detection.models import Area, Event, Label, Post, TopicPost, Triage
from detection.models.erasure import Retention
from detection.models.installation import Installation
from detection.models.topic import ClusterPost
from detection.pipelines.alarms.detecting import detect_events
from detection.pipelines.filters import classifiers
from detection.pipelines.places import placing, region
from detection.pipelines.topics import topic_events, unread_posts, updating
from tests.study import CARDIFF, NOW, day
from tests.topic_posts import CRASH, FIRE, SIGHTS, LunchFilter, quiet_days, topic_posts


@pytest.fixture(autouse=True)
def known_filter(monkeypatch):
    monkeypatch.setattr(classifiers, "event_filter", lambda method: LunchFilter())


@pytest.fixture
def run(study):
    """Add posts, detect, and return the standing topics."""
    study.watch()

    def run(rows=(), method=None, now=NOW):
        if rows:
            study.add(rows)
        detect_events(Method(), now=now)
        updating.detect_topics(method or Method(), now=now)
        return list(Event.objects.alarms().filter(kind="topic").order_by("start", "-post_count"))

    return run


def test_events_are_found_and_placed_but_a_steady_theme_and_spam_are_not(run):
    steady = [row for number in range(8) for row in topic_posts(number, CRASH, 25, hour=6)]
    spam = topic_posts(7, "storm warning flooding emergency declared damage", 30, author="one")
    fire, bridge = topic_posts(5, FIRE, 40), topic_posts(6, SIGHTS, 30, where=CARDIFF)
    dropped = topic_posts(5, "", 1, text=f"{FIRE} lunch")
    found = run(steady + fire + bridge + spam + dropped)
    assert [(e.start, e.post_count, e.area.name, e.standing, e.set_aside) for e in found] == [
        (day(5), 40, "Leeds", "event", ""),
        (day(6), 30, "Cardiff", "event", ""),
        (day(7), 30, "Leeds", "alarm", "few_people"),
    ]
    assert found[0].severity > found[1].severity > 8
    assert found[0].topic.hours[0] == [datetime(2021, 3, 6, 9, tzinfo=UTC).timestamp(), 30]
    assert [e.revision for e in run()] == [0, 0, 0]


def test_a_topic_keeps_its_id_as_it_grows_and_takes_in_late_posts(run):
    today = datetime(2021, 3, 6, 12, tzinfo=UTC)
    (small,) = run(quiet_days(range(5)) + topic_posts(5, FIRE, 10, where={}), now=today)
    assert (small.standing, small.is_provisional, small.area.name) == ("alarm", True, "Everywhere")
    (grown,) = run(topic_posts(6, FIRE, 40) + topic_posts(30, CRASH, 8))
    assert (grown.id, grown.standing, grown.post_count) == (small.id, "event", 50)
    assert (grown.risen_days, grown.is_provisional) == ([day(5), day(6)], False)
    (late,) = run(topic_posts(5, FIRE, 2, seed=1))
    assert (late.id, late.post_count, late.revision) == (small.id, 52, grown.revision + 1)
    assert TopicPost.objects.filter(topic__event=late).count() == 52


@pytest.mark.parametrize("transaction_posts", [30, 1_000])
def test_new_and_late_posts_in_many_batches_give_whole_events(run, monkeypatch, transaction_posts):
    monkeypatch.setattr(unread_posts, "BATCH_POSTS", 10)
    monkeypatch.setattr(unread_posts, "TRANSACTION_POSTS", transaction_posts)
    first = run(quiet_days(range(10)) + topic_posts(5, FIRE, 70))
    late = topic_posts(6, FIRE, 50) + topic_posts(7, CRASH, 45, hour=6)
    found = run(late + topic_posts(10, SIGHTS, 40))
    assert [(e.start, e.post_count) for e in found] == [(day(5), 120), (day(7), 45), (day(10), 40)]
    assert found[:1] == first


def test_a_failure_beside_the_clustering_leaves_the_posts_unread(run, monkeypatch):
    monkeypatch.setattr(unread_posts, "BATCH_POSTS", 10)
    with monkeypatch.context() as broken:
        broken.setattr(LunchFilter, "score", lambda *arguments: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            run(quiet_days(range(5)) + topic_posts(5, FIRE, 40))
    assert [event.post_count for event in run()] == [40]


def test_a_late_post_and_a_new_day_leave_the_months_between_them_alone(run, monkeypatch):
    (between,) = run(quiet_days(range(70)) + topic_posts(50, FIRE, 30))
    tallied, tallies = [], topic_events.tallies
    monkeypatch.setattr(topic_events, "tallies", lambda s: tallied.extend(s) or tallies(s))
    found = run(topic_posts(2, CRASH, 25) + topic_posts(70, SIGHTS, 20))
    assert [(event.post_count, event.revision) for event in found] == [(25, 0), (30, 0), (20, 0)]
    assert found[1] == between
    assert sorted(spell.start for spell in tallied) == [day(2), day(70)]


def test_an_earlier_file_gets_its_own_topics(run):
    (first,) = run(quiet_days(range(40, 45)) + topic_posts(45, FIRE, 30))
    earlier, later = run(topic_posts(3, FIRE, 25))
    assert (earlier.post_count, later.post_count, later.id) == (25, 30, first.id)


@pytest.mark.parametrize("how", ["labelled", "escalated"])
def test_when_two_events_join_up_the_one_that_people_worked_on_lasts(run, how):
    one, other = run(quiet_days(range(-9, 1)) + topic_posts(1, FIRE, 30) + topic_posts(5, FIRE, 20))
    if how == "labelled":
        user = User.objects.create(username="u")
        Label.objects.create(event=other, user=user, verdict="event", labelled_at=NOW)
    else:
        Triage.objects.create(event=other, state=how)
    (joined,) = run(topic_posts(3, FIRE, 20))
    one.refresh_from_db()
    assert (joined.id, joined.start, joined.post_count) == (other.id, day(1), 70)
    assert (one.standing, one.merged_into) == ("withdrawn", other)


def test_a_topic_that_was_set_aside_can_be_overruled_and_stays_so_as_it_grows(run, signed_in):
    (topic,) = run(quiet_days(range(5)) + topic_posts(5, FIRE, 30, author="one"))
    client, url = signed_in("annotator"), f"/events/{topic.id}/"
    assert "Overrule: make it an event" in client.get(url).text
    client.post(f"{url}overrule/", {"overruled": "yes"})
    (grown,) = run(topic_posts(6, FIRE, 30, author="one"))
    assert (grown.standing, grown.set_aside, grown.post_count) == ("event", "few_people", 60)
    assert "Set it aside again" in client.get(url).text
    client.post(f"{url}overrule/", {"overruled": "no"})
    assert [event.standing for event in run()] == ["alarm"]


@pytest.mark.parametrize(("naming", "area"), [(3, "Everywhere"), (8, "Glasgow")])
def test_a_few_passing_mentions_do_not_place_a_topic(run, naming, area):
    rows = topic_posts(5, FIRE, 40, where={})
    for row in rows[:naming]:
        row["text"] += " in Glasgow"
    assert [event.area.name for event in run(quiet_days(range(5)) + rows)] == [area]


def test_a_topic_follows_its_posts_to_a_new_place_and_a_new_area(study, run):
    rows = topic_posts(5, FIRE, 40, where={})
    for row in rows:
        row["text"] += " in London"
    (before,) = run(quiet_days(range(5)) + rows)
    region.follow("Ontario")
    assert placing.place_again() == 40
    (moved,) = run()
    assert [round(event.area.shape.centroid.x) for event in (before, moved)] == [0, -81]
    study.build_areas()
    (counted,) = run()
    assert before.id == moved.id == counted.id
    assert counted.area in Area.objects.on_map()


def test_another_time_zone_moves_the_days_and_keeps_the_event(run, settings):
    (before,) = run(quiet_days(range(5)) + topic_posts(5, FIRE, 30, hour=20))
    settings.TIME_ZONE = "Australia/Sydney"
    (after,) = run()
    assert (after.id, after.start, after.post_count) == (before.id, day(6), 30)


def test_late_and_new_posts_may_merge_two_topics_in_opposite_directions(run):
    one, other = "warehouse docks harbour crews", "depot wharf quay engines"
    first = quiet_days(range(5)) + topic_posts(5, one, 30) + topic_posts(5, other, 20, hour=12)
    assert len(run(first + quiet_days([7]))) == 2
    late = topic_posts(5, f"{one} {other}", 60, hour=14)
    new = topic_posts(7, other, 200, hour=12) + topic_posts(7, f"{one} {other}", 100, hour=14)
    assert [event.post_count for event in run(late + new)] == [410]


def test_a_first_days_theme_is_withdrawn_once_it_proves_steady(run):
    (event,) = run(topic_posts(0, CRASH, 25))
    assert run([row for number in (1, 2, 3) for row in topic_posts(number, CRASH, 25)]) == []
    event.refresh_from_db()
    assert (event.standing, event.merged_into) == ("withdrawn", None)


def test_posts_without_ids_give_the_same_topics_whatever_the_homes_key(run, monkeypatch):
    monkeypatch.setattr(stream, "STEP_POSTS", 30)
    monkeypatch.setattr(stream, "OPEN_POSTS", 15)
    monkeypatch.setattr(features, "SAMPLE_POSTS", 10)
    rows = topic_posts(5, FIRE, 30) + topic_posts(5, FIRE, 20, seed=1, where=CARDIFF)
    rows += topic_posts(5, CRASH, 30) + topic_posts(5, "", 100)
    rows = quiet_days(range(5)) + [row | {"created_at": rows[0]["created_at"]} for row in rows]
    ids, findings = [], []
    for key in (b"one home", b"another"):
        with transaction.atomic():
            Installation.objects.update_or_create(pk=1, defaults={"author_key": key})
            found = run([row | {"id": ""} for row in rows])
            texts = dict(Post.objects.values_list("id", "text"))
            clusters = ClusterPost.objects.values_list("post_id", "cluster")
            described = [(e.post_count, e.severity, e.area.name, e.topic.features) for e in found]
            findings.append((described, {texts[id_]: cluster for id_, cluster in clusters}))
            ids.append(set(texts))
            transaction.set_rollback(True)
    assert ids[0].isdisjoint(ids[1])
    assert len(found) == 2
    assert findings[0] == findings[1]


def test_copies_of_one_text_are_no_topic(run):
    copied = (f"{FIRE} by the canal gate{n}" for n in range(30))
    assert run([topic_posts(0, "", 1, text=text)[0] for text in copied]) == []


def test_another_method_clusters_again_and_keeps_the_event(run):
    short = topic_posts(5, "", 1, text="Breaking: warehouse fire")
    (best,) = run(quiet_days(range(5)) + topic_posts(5, FIRE, 30) + short)
    (paper,) = run(method=Method("paper"))
    assert (paper.id, paper.settings["name"]) == (best.id, "paper")
    assert (best.post_count, paper.post_count) == (31, 30)


def test_an_erased_post_leaves_and_a_corrected_one_is_read_again(run):
    run(quiet_days(range(5)) + topic_posts(5, FIRE, 30))
    gone, corrected = Post.objects.order_by("-created_at")[:2]
    updating.forget(pl.DataFrame({"created_at": [gone.created_at], "post_id": [gone.id]}))
    Post.objects.filter(id=gone.id).delete()
    updating.correct_post(corrected.created_at, corrected.id)
    assert not ClusterPost.objects.filter(post_id=corrected.id).exists()
    (event,) = run()
    assert event.post_count == TopicPost.objects.count() == 29


def test_a_purge_leaves_the_event_as_it_was(run):
    (event,) = run(quiet_days(range(5)) + topic_posts(5, FIRE, 30) + topic_posts(6, FIRE, 20))
    stop = datetime(2021, 3, 1, tzinfo=UTC) + timedelta(6)
    Retention.objects.create(pk=1, first_kept_day=day(6), kept_from=stop)
    for model in (Post, TopicPost):
        model.objects.filter(created_at__lt=stop).delete()
    (kept,) = run(method=Method(false_events_per_month=2))
    assert (kept.id, kept.post_count, kept.revision) == (event.id, 50, event.revision)
    assert not ClusterPost.objects.filter(created_at__lt=stop).exists()
