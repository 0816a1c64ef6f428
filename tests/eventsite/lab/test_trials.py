"""What the sweep shows is what applying a threshold gives."""

import random

from detection.models import Event
from detection.pipelines.review.labels import set_label
from eventsite.events import thresholds
from eventsite.jobs.runner import run_jobs
from eventsite.lab import trials
from eventsite.models import Job
from tests.study import NOW, TOWNS, argument, burst, posts_on


def sweep(client):
    """The first visit asks a worker for the trials."""
    for _ in range(2):
        assert "is being tried" in client.get("/evaluation/").text
    assert Job.objects.unfinished().count() == 1
    run_jobs()
    return {row.value: row for row, _missed in client.get("/evaluation/").context["settings"]}


def test_each_threshold_gives_what_the_sweep_promised(study, admin_client, admin_user, monkeypatch):
    monkeypatch.setattr(trials, "FALSE_EVENT_STEPS", (10, 1, 0.001))
    chance = random.Random(1)
    rows = [r for n in range(40) for t in TOWNS for r in posts_on(n, chance.randint(2, 4), where=t)]
    for number, extra in zip(range(16, 36, 4), (6, 7, 8, 10, 30), strict=True):
        rows += burst(number, extra) + [
            r for town in TOWNS[1:] for r in burst(number, 2, where=town)
        ]
    study.analyse(rows + argument(38))
    for alarm in Event.objects.alarms():
        set_label(alarm, admin_user.id, {"verdict": "event"}, now=NOW)
    before = list(Event.objects.of_keywords().order_by("id").values())
    promised = sweep(admin_client)
    assert list(Event.objects.of_keywords().order_by("id").values()) == before
    assert len({row.outcome.recall for row in promised.values()}) > 1

    for value in (0.001, 10, 1):
        row = promised[value]
        thresholds.apply({"false_events_per_month": value})
        study.detect()
        assert Event.objects.events().of_keywords().count() == round(row.events_a_day * 40)
        assert not Event.objects.events().filter(id__in=row.outcome.missed).exists()
        promised = sweep(admin_client)
        assert (promised[value].is_current, promised[value].outcome) == (True, row.outcome)
