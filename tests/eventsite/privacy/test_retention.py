from datetime import timedelta
from unittest.mock import patch

import pytest
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models import DailyCount, Day, Event, Label, Match, Post
from detection.models.day import span
from detection.models.erasure import Retention
from detection.pipelines.db import locks
from detection.pipelines.db.locks import Lock
from detection.pipelines.places.placing import place_again
from eventsite import cycle
from eventsite.monitoring import problems
from eventsite.privacy import retention
from summaries.models import Summary
from tests.study import KEYWORDS, NOW, background, burst, day

DAY_45 = span(day(45), day(45))[0] + timedelta(hours=9)


@pytest.fixture
def rows(study):
    rows = background(range(45)) + burst(20)
    study.finds_topics = True
    study.analyse(rows)
    return rows


def kept():
    """All that must outlast the posts of days 0 to 34."""
    old = Event.objects.filter(start__lt=day(35))
    return (
        set(DailyCount.objects.filter(day__lt=day(35)).values_list()),
        set(Day.objects.filter(day__lt=day(35)).values_list("day", "post_count")),
        set(old.values_list("id", "standing", "start", "end", "post_count")),
        set(Summary.objects.filter(event__in=old).values_list("pk", "title")),
        set(Label.objects.values_list("event", "verdict")),
    )


def test_nothing_is_purged_by_default_or_without_a_yes(rows, capsys):
    retention.purge_due(now=NOW)
    with pytest.raises(UserError, match="no retention period is set"):
        call_command("purge", yes=True)
    with pytest.raises(UserError, match="from 7 to"):
        call_command("purge", days=0, yes=True)
    call_command("purge", days=30, daily=True)
    assert "from 2021-03-01 to 2021-04-14: 265 posts" in capsys.readouterr().out
    assert (Post.objects.count(), Retention.load().days) == (265, None)
    call_command("purge", days=30, daily=True, yes=True)
    assert (Post.objects.count(), Retention.load().days) == (0, 30)


def test_what_is_kept_outlasts_every_later_change(study, rows, admin_user, settings):
    event = Event.objects.events().of_keywords().get(area__name="Leeds")
    Label.objects.create(event=event, user=admin_user, verdict="event", labelled_at=NOW)
    before = kept()
    retention.set_period(10)
    retention.purge_due(now=DAY_45)
    assert (Post.objects.count(), Match.objects.count()) == (50, 20)
    assert Summary.objects.get(event=event).gist_top == []

    assert study.add(rows).expired == 215
    changes = {
        "import": lambda: None,
        "keywords": lambda: study.watch(KEYWORDS + "weather,flood,deluge\nfood,lunch,lunch\n"),
        "areas": lambda: study.build_areas(),
        "zone": lambda: setattr(settings, "TIME_ZONE", "Europe/Paris"),
    }
    for name, change in changes.items():
        change()
        study.detect()
        assert kept() == before, name
        assert not Event.objects.events().filter(end__gte=day(35)).exists(), name


def test_kept_counts_are_still_a_baseline_and_uncounted_posts_are_counted_first(study):
    study.watch()
    study.add(background(range(45)))
    retention.purge(7, now=DAY_45)
    assert sum(study.counts(area="Everywhere").values()) == 90
    study.add(background([45]) + burst(45))
    study.detect()
    assert Event.objects.events().of_keywords().get().expected_count == pytest.approx(2, abs=0.5)


def morning(number):
    return span(day(number), day(number))[0] + timedelta(hours=13)


def test_an_event_that_outlasts_the_period_goes_on_growing(study):
    wave = {number: burst(number, 20 + 10 * (number - 30)) for number in range(30, 42)}
    study.analyse(background(range(40)) + [row for n in range(30, 40) for row in wave[n]])
    event = Event.objects.events().of_keywords().get(area__name="Leeds")
    retention.purge(7, now=morning(39))
    study.add(background([40, 41]) + wave[40] + wave[41])
    study.detect()
    event.refresh_from_db()
    assert (event.start, event.end) == (day(30), day(41))
    assert Post.objects.earliest("created_at").created_at.date() == day(30)
    retention.purge(7, now=morning(46))
    assert Post.objects.earliest("created_at").created_at.date() == day(39)


def test_a_purge_waits_only_so_long_and_leaves_nothing_provisional(study):
    study.analyse(background(range(45)) + burst(20))
    Event.objects.update(end=day(60), is_provisional=True)
    assert retention.held_from(7, now=morning(55)) is not None
    Event.objects.update(end=day(100))
    assert retention.held_from(7, now=morning(100)) is None
    retention.purge(7, now=morning(100))
    assert not Event.objects.filter(is_provisional=True).exists()


def test_placing_again_takes_locks_in_the_order_of_a_purge_so_that_they_cannot_deadlock(db):
    with patch.object(locks, "_call", wraps=locks._call) as call:
        place_again()
    taken = [each.args[1] for each in call.call_args_list]
    assert taken == [Lock.TOPICS, Lock.POSTS]


@pytest.mark.parametrize("step", ["summarise_events", "detect_topics", "announce"])
def test_a_failure_after_detection_stops_no_purge(study, monkeypatch, step):
    study.watch()
    study.add(background(range(45)) + burst(20))
    monkeypatch.setattr(cycle, step, lambda *args, **kwargs: 1 / 0)
    retention.purge(10, now=DAY_45)
    assert (Post.objects.count(), Event.objects.events().of_keywords().get().start) == (50, day(20))


def test_staff_are_warned_while_posts_outlast_the_period(study, monkeypatch):
    def warnings():
        return [p.message for p in problems.current(DAY_45) if p.name == "retention"]

    study.watch()
    study.add(background(range(45)))
    assert warnings() == []
    retention.set_period(10)
    with monkeypatch.context() as patch:
        patch.setattr(cycle, "detect_events", lambda *args, **kwargs: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            retention.purge_due(now=DAY_45)
    assert "Posts from 2021-03-01 have outlasted" in warnings()[0]
    retention.purge_due(now=DAY_45)
    assert warnings() == []


def test_an_event_just_after_a_purge_outlasts_changes_until_its_posts_go(study):
    def standing():
        study.detect()
        events = Event.objects.events().filter(area__name="Leeds", group__name="flood")
        return list(events.values_list("id", "start", "post_count"))

    study.analyse(background(range(45)) + burst(38))
    retention.purge(10, now=DAY_45)
    ((event, *_),) = before = standing()
    study.watch(KEYWORDS + "weather,flood,deluge\n")
    assert standing() == before
    study.add(background([45]) + burst(45))
    assert day(45) in [start for _, start, _ in standing()], "it has kept its baseline"

    before = standing()
    study.watch("type,group,alias\nfood,lunch,lunch\n", replace=True)
    assert standing() == []
    study.watch(KEYWORDS + "weather,flood,deluge\n")
    assert sorted(standing()) == sorted(before)

    study.watch(KEYWORDS + "weather,flood,lunch\n")
    assert (event, day(38), 42) in standing()
    study.build_areas(eps_km=5)
    assert (event, day(38), 42) in standing()
    study.watch("type,group,alias\nweather,flood,lunch\n")
    assert standing() == []
