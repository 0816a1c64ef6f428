import random

import pytest
from django.contrib.auth.models import User
from django.db import transaction

from detection.core.method import Method
from detection.models import Area, Day, Event, KeywordGroup, Label, Triage
from detection.pipelines.alarms.detecting import detect_events
from detection.pipelines.review.labels import set_label
from tests.study import NOW, background, burst, day, posts_on


def figures():
    fields = ("area__name", "start", "end", "standing", "post_count", "mu_max", "c2", "c3")
    fields += ("probability", "expected_count", "set_aside")
    return sorted(Event.objects.alarms().values_list(*fields))


@pytest.fixture
def paper(settings):
    settings.METHOD = Method("paper")


def test_under_paper_a_spike_is_an_event_in_its_area_and_everywhere(study, paper):
    study.analyse(background(range(18)) + burst(12))
    (event,) = study.alarms()
    assert (event.standing, event.start, event.end) == ("event", day(12), day(14))
    # 42 posts against a flat 2, with deviation and MAD floored at 1; then C3's two quiet days.
    assert (event.post_count, event.author_count, event.c2, event.mu_max) == (46, 46, 40, 40)
    assert event.settings["min_mu_max"] == 4
    assert [alarm.standing for alarm in study.alarms("Everywhere")] == ["event"]
    assert study.alarms("Cardiff") == []


def test_a_local_spike_is_one_event_which_keeps_the_figures_of_ears(study):
    study.analyse(background(range(20)) + burst(14))
    (event,) = Event.objects.events().filter(kind="alarm")
    assert (event.area.name, event.start, event.end) == ("Leeds", day(14), day(14))
    assert (event.post_count, event.author_count, event.c2, event.mu_max) == (42, 42, 40, 40)
    assert event.expected_count == pytest.approx(2, rel=0.1)
    assert event.probability < 1e-4
    assert [(a.standing, a.set_aside) for a in study.alarms("Everywhere")] == [("alarm", "local")]


def test_under_paper_one_busy_author_raises_an_alarm_but_no_event(study, paper):
    study.analyse(background(range(15)) + burst(14, author="spammer"))
    (alarm,) = study.alarms()
    assert (alarm.standing, alarm.set_aside, alarm.posts_per_author) == ("alarm", "few_people", 14)


def test_without_authors_the_ratio_is_unknown_not_failed(study):
    study.analyse([row | {"author": ""} for row in background(range(15)) + burst(14)])
    (event,) = study.alarms()
    assert (event.standing, event.author_count, event.posts_per_author) == ("event", None, None)


def test_the_end_of_an_outage_raises_no_alarm(study):
    study.analyse(background([*range(16), *range(25, 30)], matches=20))
    study.add([row for n in range(16, 25) for row in posts_on(n, 1, "RT @a: flooded")])
    study.detect()
    assert figures() == []


def test_a_collected_day_without_matches_is_a_zero(study):
    study.analyse(background(range(15), matches=0) + burst(14))
    assert study.alarms()[0].mu_max == 40


@pytest.mark.parametrize("zone", ["Europe/Paris", "CET"])
def test_days_are_local_and_are_counted_again_when_the_zone_changes(study, settings, zone):
    late = posts_on(0, 30, created_at="2021-06-01T22:30:00Z")
    study.analyse(late + posts_on(0, 1, created_at="2021-01-01T22:30:00Z"))
    assert {str(day): n for day, n in study.counts().items()} == {"2021-06-01": 30, "2021-01-01": 1}
    settings.TIME_ZONE = zone
    study.detect()
    assert {str(day): n for day, n in study.counts().items()} == {"2021-06-02": 30, "2021-01-01": 1}
    assert Day.objects.count() == 2


def test_an_event_keeps_its_id_as_it_grows_and_is_untouched_otherwise(study):
    study.analyse(background(range(16)) + burst(15))
    (first,) = study.alarms()
    study.add(background([16]) + burst(16))
    study.detect()
    (grown,) = study.alarms()
    assert (grown.id, grown.end, grown.post_count) == (first.id, day(16), 84)
    study.add(background([17]))
    study.detect()
    assert study.alarms()[0].revision == grown.revision


@pytest.mark.parametrize("work", ["label", "triage"])
def test_when_a_late_day_joins_two_events_the_one_that_was_worked_on_lasts(study, work):
    study.analyse(background([*range(31), 32]) + burst(30, 80) + burst(32))
    early, late = study.alarms()
    user = User.objects.create(username="a")
    if work == "label":
        set_label(late, user.id, {"verdict": Label.Verdict.EVENT}, now=NOW)
    else:
        Triage.objects.create(event=late, state=Triage.State.ESCALATED)
    study.add(background([31]) + burst(31))
    study.detect()
    (joined,) = study.alarms()
    early.refresh_from_db()
    assert (joined.id, joined.start, joined.end) == (late.id, day(30), day(32))
    assert (early.standing, early.merged_into) == ("withdrawn", joined)


def test_a_dropped_groups_events_are_withdrawn_and_come_back_with_their_ids(study):
    study.analyse(background(range(15)) + burst(14))
    (event,) = study.alarms()
    study.watch("type,group,alias\nfood,lunch,lunch\n", replace=True)
    study.detect()
    assert study.alarms() == []
    study.watch()
    study.detect()
    assert study.alarms() == [event]


def test_events_outlast_a_new_set_of_areas(study):
    study.analyse(background(range(15)) + burst(14))
    (before,) = study.alarms()
    study.build_areas(eps_km=3)
    study.detect()
    (after,) = study.alarms()
    assert (after.id, after.post_count) == (before.id, 42)
    assert after.area_id != before.area_id


def test_a_new_threshold_applies_to_all_history(study, settings, paper):
    study.analyse(background(range(20)) + burst(12))
    settings.METHOD = Method("paper", min_mu_max=41)
    study.detect()
    assert study.alarms()[0].standing == "alarm"


@pytest.mark.parametrize(("method", "seed"), [("best", 0), ("best", 1), ("paper", 0)])
def test_any_order_of_arrival_gives_the_same_alarms(study, settings, method, seed):
    settings.METHOD = Method(method)
    rng = random.Random(seed)
    days = [
        posts_on(n, rng.choice([1, 2, 2, 3, 4, 6] * 2 + [25]))
        for n in range(70)
        if rng.random() < 0.9
    ]
    study.analyse(posts_on(-40, 30))
    with transaction.atomic():
        study.add([row for rows in days for row in rows])
        detect_events(settings.METHOD, now=NOW)
        at_once = figures()
        transaction.set_rollback(True)
    # Mostly in order, as from a collector, with a few days coming late.
    late = days[3::17]
    rng.shuffle(late)
    on_time = [rows for rows in days if rows not in late]
    batches = [
        [row for rows in on_time[i : i + 8] for row in rows] for i in range(0, len(on_time), 8)
    ]
    for rows in batches + late:
        study.add(rows)
        detect_events(settings.METHOD, now=NOW)
    assert at_once
    assert figures() == at_once


@pytest.mark.parametrize(
    ("group", "area", "title"),
    [
        ("flood", "Leeds", "Flood in Leeds"),
        ("flood", "Near Otley", "Flood near Otley"),
        ("سيول", "Near Otley", "سيول قرب Otley"),
    ],
)
def test_a_title_says_where(group, area, title):
    assert str(Event(group=KeywordGroup(name=group), area=Area(name=area, area_set_id=1))) == title
