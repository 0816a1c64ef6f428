from datetime import UTC, datetime, time, timedelta

import numpy as np
import pytest
from django.contrib.auth.models import User

from detection.core.errors import UserError
from detection.core.method import Method
from detection.models import Area, DailyCount, Day, Event, KeywordGroup
from detection.models.score import Checkpoint
from detection.pipelines.alarms import series_limit
from detection.pipelines.alarms.detecting import detect_events
from detection.pipelines.alarms.series_days import series_days
from detection.pipelines.review.overrules import set_overruled
from tests.study import CARDIFF, NOW, argument, background, burst, day, posts_on

COPIED = "Our street is flooded so sign the petition for new defences today"
STRICT = Method(false_events_per_month=0.1)


def detect(study, rows, method=STRICT, now=NOW):
    if rows:
        study.add(rows)
    if not Area.objects.on_map().exists():
        study.build_areas()
    detect_events(method, now=now)


def leeds(first, last):
    series = KeywordGroup.objects.get().id, Area.objects.get(name="Leeds").id
    return series_days([series], day(first), day(last))


def short_of_threshold(number):
    series = leeds(number, number)
    return int(series.threshold[0, 0]) - int(series.count[0, 0])


def at(number, hour):
    return datetime.combine(day(number), time(hour), UTC)


def through_the_day(number, hours=range(24)):
    """Each hour has a matching post in Leeds and two others."""
    return [
        row | {"created_at": at(number, hour).isoformat()}
        for hour in hours
        for row in posts_on(number, 1) + posts_on(number, 2, "lunch time", CARDIFF)
    ]


@pytest.fixture(autouse=True)
def watching(study):
    study.watch()


def test_copied_text_is_an_event_under_paper_and_no_rise_in_voices(study):
    detect(study, background(range(20)) + posts_on(19, 40, COPIED), Method("paper"))
    assert [alarm.standing for alarm in study.alarms()] == ["event"]
    detect(study, [])
    assert not Event.objects.alarms().exists()


def test_an_alarm_is_set_aside_until_overruled(study):
    detect(study, background(range(19)) + background([19], matches=0) + argument(19))
    (alarm,) = study.alarms()
    assert (alarm.standing, alarm.set_aside) == ("alarm", "unsigned")
    assert not Event.objects.events().exists()

    user = User.objects.create(username="ann")
    set_overruled(alarm, user.id, True, now=NOW)
    detect(study, background([20], matches=0) + argument(20))
    assert [(e.id, e.end) for e in Event.objects.events()] == [(alarm.id, day(20))]
    set_overruled(alarm, user.id, False, now=NOW)
    assert not Event.objects.events().exists()
    assert alarm.actions.count() == 2


def test_a_real_rise_stays_an_event_when_a_campaign_joins_it(study):
    detect(study, background(range(20)) + burst(19) + posts_on(19, 40, COPIED))
    assert [alarm.standing for alarm in study.alarms()] == ["event"]


@pytest.mark.parametrize(("extra", "standing"), [(40, "event"), (0, "withdrawn")])
def test_a_morning_rise_is_provisional_until_the_day_confirms_or_withdraws_it(
    study, extra, standing
):
    history = [row for number in range(21) for row in through_the_day(number)]
    detect(study, history + through_the_day(21, range(3)), now=at(21, 3))
    assert study.alarms() == []
    assert leeds(21, 21).expected[0, 0] == pytest.approx(3, rel=0.2)
    # Fewer posts than a whole day has, but five times as many as by three o'clock.
    detect(study, posts_on(21, 16, created_at=at(21, 2).isoformat()), now=at(21, 3))
    (event,) = study.alarms()
    assert (event.standing, event.is_provisional) == ("event", True)
    assert leeds(20, 22).coverage == ["collected", "unfinished", "missing"]

    rest = [row for row in through_the_day(21, range(3, 24)) if extra or "lunch" in row["text"]]
    detect(study, rest + posts_on(21, extra), now=at(21, 23))
    detect(study, [], now=at(22, 0))
    event.refresh_from_db()
    assert (event.standing, event.is_provisional) == (standing, False)
    assert leeds(21, 21).coverage == ["collected"]


@pytest.mark.parametrize(("hours", "standing"), [([14], "event"), (range(24), "alarm")])
def test_a_weak_rise_of_today_is_an_event_only_if_it_came_in_a_burst(study, hours, standing):
    detect(study, [row for number in range(22) for row in through_the_day(number)], now=at(21, 23))
    too_few = short_of_threshold(21)
    times = [at(21, hours[n % len(hours)]).isoformat() for n in range(too_few)]
    extra = [row for when in times for row in posts_on(21, 1, created_at=when)]
    detect(study, extra, now=at(21, 23))
    (alarm,) = study.alarms()
    assert (short_of_threshold(21), alarm.is_provisional) == (0, True)
    assert alarm.standing == standing


def test_a_partly_collected_day_is_marked_and_a_missing_one_has_no_figures(study):
    rows = [row for number in [*range(18), 20] for row in through_the_day(number)]
    detect(study, rows + through_the_day(18, range(4)))
    days = leeds(17, 20)
    assert days.coverage == ["collected", "partial", "missing", "collected"]
    np.testing.assert_array_equal(days.count, [[24, 4, np.nan, 24]])
    assert study.alarms() == []


def test_the_long_day_of_a_clock_change_raises_no_alarm(study, settings):
    settings.TIME_ZONE = "Australia/Sydney"  # Its 4 April 2021 had 25 hours.
    detect(study, [row for number in range(14, 37) for row in through_the_day(number)])
    assert study.counts()[day(34)] == 25
    assert not Event.objects.exists()


def test_a_new_day_is_scored_from_a_checkpoint_as_it_would_be_from_the_start(study):
    detect(study, background(range(130)) + burst(129))
    # Were the early days read again, this would show.
    KeywordGroup.objects.get().dailycount_set.filter(day__lt=day(30)).update(post_count=900)
    detect(study, background([130]) + burst(130))
    resumed = leeds(0, 130)
    KeywordGroup.objects.get().dailycount_set.filter(day__lt=day(30)).update(post_count=2)
    assert Checkpoint.objects.values("block").distinct().count() == 4
    Checkpoint.objects.all().delete()
    detect(study, posts_on(130, 1, "RT @a: hello"), now=NOW + timedelta(hours=1))
    np.testing.assert_array_equal(resumed.score, leeds(0, 130).score)
    assert [(alarm.start, alarm.end) for alarm in study.alarms()] == [(day(129), day(130))]


@pytest.mark.parametrize("seed", range(3))
def test_ears_scores_new_days_as_it_would_from_the_start_whatever_the_gaps(study, seed):
    def results():
        days = leeds(0, 139)
        found = Event.objects.alarms().order_by("area", "start")
        figures = list(found.values_list("start", "end", "c2", "c3", "mu_max"))
        return days.threshold, days.score, figures

    rng, paper = np.random.default_rng(seed), Method("paper")
    gap = range(start := rng.integers(60, 95), start + rng.integers(35))
    collected = [n for n in range(139) if n not in gap and rng.random() > 0.04]
    detect(study, [row for n in collected for row in background([n], rng.poisson(3))], paper)
    detect(study, background([139]) + burst(139), paper)
    resumed = results()
    Day.objects.update(is_stale=True)
    detect(study, [], paper)
    np.testing.assert_equal(resumed, results())
    assert study.alarms()[-1].end == day(139)


def test_areas_or_groups_past_the_most_series_are_refused_and_change_nothing(study, monkeypatch):
    study.watch()
    study.add(background(range(20)))
    monkeypatch.setattr(series_limit, "MAX_SERIES", 2)
    with pytest.raises(UserError, match="1 keyword groups in 2 areas are over 2 series"):
        study.build_areas()
    with pytest.raises(UserError, match="3 keyword groups in 0 areas are over 2 series"):
        study.watch("type,group,alias\nfood,lunch,lunch\nfood,tea,tea\n")
    study.detect()
    assert list(DailyCount.objects.values_list("group__name", "area__name").distinct()) == [
        ("flood", "Everywhere")
    ]
