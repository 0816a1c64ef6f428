"""Noise neither hides nor makes events."""

import random
from datetime import timedelta
from importlib import import_module

import pytest
from django.contrib.auth.models import User
from django.db import connection

from detection.core.method import Method
from detection.models import DailyCount, Day, Event, Installation, Label
from detection.models.overrule import Overrule
from detection.pipelines.alarms.detecting import detect_events
from detection.pipelines.review.labels import set_label
from eventsite.privacy import retention
from tests.study import (
    CARDIFF,
    KEYWORDS,
    NOW,
    TOWNS,
    argument,
    background,
    burst,
    day,
    in_every_town,
    posts_on,
)

NOWHERE = {"lon": "", "lat": ""}
SYLLABLES = [a + b for a in "bdfgklmnprvz" for b in ("ab", "ok", "ig", "op", "um")]
PETITION = "Our street is flooded so sign the petition for new defences today"


def words(seed, how_many=9):
    """Words that no other seed's text has."""
    chance = random.Random(seed)
    return " ".join("".join(chance.sample(SYLLABLES, 3)) for _ in range(how_many))


def each(number, texts, **fields):
    return [row for text in texts for row in posts_on(number, 1, text, **fields)]


def detect(study, rows, keywords=KEYWORDS, method=None):
    if not Day.objects.exists():
        study.watch(keywords)
        study.add(rows)
        study.build_areas()
    elif rows:
        study.add(rows)
    detect_events(method or Method(), now=NOW)
    events = Event.objects.events().order_by("start", "area__name")
    return [(event.area.name, event.start, event.voice_count) for event in events]


def bot(days, posts=30):
    texts = [f"flood gauge {words(n, 2)}" for n in range(posts)]
    return [row for number in days for row in each(number, texts, author="gauge")]


@pytest.mark.parametrize(
    ("noise", "voices"),
    [
        pytest.param(lambda: bot([19], 200), 1, id="one loud account"),
        pytest.param(lambda: bot(range(20)), 1, id="a steady bot"),
        pytest.param(lambda: posts_on(19, 300, PETITION), 1, id="a petition"),
        pytest.param(lambda: posts_on(19, 300, "buy hats", author="shop"), 0, id="one spammer"),
    ],
)
def test_forty_people_are_an_event_whatever_the_noise_which_alone_is_none(study, noise, voices):
    assert detect(study, background(range(20)) + noise()) == []
    assert detect(study, burst(19)) == [("Leeds", day(19), 42 + voices)]


def test_spam_on_another_subject_from_many_accounts_hides_nothing(study):
    chatter = [row for n in range(20) for row in posts_on(n, 5, "tea") + posts_on(n, 10, "hello")]
    rows = background(range(20)) + chatter + posts_on(19, 300, "buy hats") + burst(19)
    assert detect(study, rows, KEYWORDS + "food,tea,tea\n") == [("Leeds", day(19), 42)]


def test_a_campaign_is_one_voice_over_all_areas_while_its_posts_stay_counted(study):
    campaign = posts_on(19, 30, PETITION) + posts_on(19, 10, PETITION, CARDIFF)
    detect(study, background(range(20)) + campaign)
    counts = DailyCount.objects.filter(day=day(19))
    # Leeds has three quarters of the voice, and Cardiff one.
    assert set(counts.values_list("area__name", "post_count", "voice_count")) == {
        ("Leeds", 32, 3),
        ("Cardiff", 10, 0),
        ("Everywhere", 42, 3),
    }
    assert Day.objects.values_list("post_count", "voice_count").get(day=day(19)) == (45, 6)


def test_scraps_of_an_earlier_campaign_in_another_group_and_area_are_no_event(study):
    signed = "{} {}\nThe Movement for Clean Rivers"
    campaign = each(15, [signed.format("storm", words(n)) for n in range(8)] * 5, where=CARDIFF)
    scraps = each(19, [signed.format("flood", words(n)) for n in range(20, 34)])
    rows = background(range(20)) + campaign + scraps
    assert detect(study, rows, KEYWORDS + "weather,storm,storm\n") == []
    assert [alarm.set_aside for alarm in study.alarms()] == ["campaign"]


def test_where_six_outlets_write_everything_each_counts_for_its_usual_output(study):
    def output(number, floods):
        return [
            row
            for outlet in range(6)
            for n in range(5)
            for text in [f"{'flood' * (n < floods)} {words(f'{number} {outlet} {n}')}"]
            for row in posts_on(number, 1, text, author=f"outlet{outlet}")
        ]

    rows = [row for number in range(19) for row in output(number, 1)] + output(19, 5)
    assert detect(study, rows) == [("Leeds", day(19), 30)]


@pytest.mark.parametrize(
    ("event_type", "people", "subject", "reason"),
    [
        pytest.param("weather", 7, "", "no_subject", id="weak and unrelated"),
        pytest.param("weather", 7, "canal", "", id="weak with a subject"),
        pytest.param("weather", 30, "", "", id="strong"),
        pytest.param("disease", 7, "", "", id="an illness"),
    ],
)
def test_a_weak_rise_needs_a_subject(study, event_type, people, subject, reason):
    rows = background(range(30), matches=0) + background(range(0, 29, 2), matches=1)
    rows += [row for number in range(30) for row in posts_on(number, 3, "tea")]
    rows += each(29, [f"flood {subject} {words(n)}" for n in range(people)])
    detect(study, rows, KEYWORDS.replace("weather", event_type))
    (alarm,) = study.alarms()
    assert (alarm.standing, alarm.set_aside) == ("alarm" if reason else "event", reason)


def test_a_rise_everywhere_is_not_set_aside_for_a_local_alarm_that_is_no_event(study):
    rows = background(range(19)) + background([19], matches=0) + argument(19)
    assert detect(study, rows + posts_on(19, 6, "canal flood", NOWHERE)) == [
        ("Everywhere", day(19), 46)
    ]
    assert [alarm.set_aside for alarm in study.alarms()] == ["unsigned"]


def test_a_local_event_that_spreads_is_withdrawn_into_the_rise_everywhere(study):
    assert detect(study, in_every_town(range(20)) + burst(19)) == [("Leeds", day(19), 43)]
    (local,) = study.alarms()
    for rows in ([r for town in TOWNS[1:] for r in burst(19, where=town)], posts_on(19, 1, "tea")):
        assert detect(study, rows) == [("Everywhere", day(19), 258)]
        local.refresh_from_db()
        assert (local.standing, local.merged_into) == ("withdrawn", Event.objects.events().get())


def upgrade():
    """Leave the counts as 0.1.0 had them, and mark the days as its migration does."""
    DailyCount.objects.update(voice_count=None)
    Day.objects.update(voice_count=None)
    Installation.objects.update(method={})
    migration = import_module("detection.migrations.0005_voices").Migration
    with connection.cursor() as cursor:
        cursor.execute(migration.operations[-1].sql)


def test_an_upgrade_keeps_ids_labels_and_what_an_annotator_made_an_event(study):
    rows = background(range(40)) + burst(18) + posts_on(35, 40, PETITION)
    detect(study, rows, method=Method("paper"))
    real, petition = study.alarms()
    set_label(real, User.objects.create(username="ann").id, {"verdict": "event"}, now=NOW)
    Event.objects.filter(id=petition.id).update(set_aside="copies")
    Overrule.objects.create(event=petition)
    upgrade()
    detect(study, [])
    assert list(Event.objects.events().order_by("start")) == [real, petition]
    assert Label.objects.get().event == real


def test_a_bot_in_days_purged_before_an_upgrade_hides_nothing(study):
    detect(study, background(range(24)) + bot(range(24)))
    assert retention.purge((NOW.date() - day(20)).days, now=NOW + timedelta(hours=1))
    upgrade()
    assert detect(study, background([24]) + bot([24]) + burst(24)) == [("Leeds", day(24), 43)]
    assert study.counts()[day(0)] == 32
