"""Trying each threshold of `best` for real, and taking the result back.

A threshold also decides which signals join, which form clusters and which are set aside as repeats
of others. So no stored figure says what another would give: only running detection does.
"""

from dataclasses import asdict, replace
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from xxhash import xxh3_64_hexdigest

from detection.core.method import Method
from detection.models import Day, Event, Installation
from detection.pipelines.alarms.detecting import detect_events
from detection.pipelines.db.locks import Lock, locked
from eventsite.jobs import queue
from eventsite.models import Job, ThresholdTrial

FALSE_EVENT_STEPS = (10, 5, 2, 1, 0.5, 0.2, 0.1, 0.01, 0.001)
_RETRY_AFTER = timedelta(hours=1)
_REPEATS = (Event.SetAside.LOCAL, Event.SetAside.NATIONWIDE)


def current_trials(method: Method) -> list[ThresholdTrial]:
    """Return them all, the most lenient first, or none if any is out of date."""
    trials = ThresholdTrial.objects.filter(basis=_basis(method))
    found = list(trials.order_by("-false_events_per_month"))
    return found if len(found) == len(_values(method)) else []


def ask_for_trials(user: User) -> Job:
    """Return the job that is to make them, or one that has lately failed to."""
    kind = Job.Kind.TRY_THRESHOLDS
    jobs = Job.objects.filter(kind=kind)
    failed = jobs.filter(state=Job.State.FAILED, created_at__gt=timezone.now() - _RETRY_AFTER)
    return (jobs.unfinished() | failed).first() or queue.start(kind, user)


def try_thresholds(method: Method, *, now: datetime) -> None:
    """Bring the trials up to date. Imports and collectors get their turn between any two."""
    detect_events(method, now=now)
    if current_trials(method):
        return
    basis = _basis(method)
    trials = [
        _trial(replace(method, false_events_per_month=n), basis, now) for n in _values(method)
    ]
    with locked(Lock.POSTS):
        ThresholdTrial.objects.all().delete()
        ThresholdTrial.objects.bulk_create(trials)


def _values(method: Method) -> set[float]:
    return {method.false_events_per_month, *FALSE_EVENT_STEPS}


def _basis(method: Method) -> str:
    """Today and exact figures are left out, or no trial would outlast a collector's delivery."""
    settled = Event.objects.of_keywords().filter(is_provisional=False).order_by("id")
    rows = settled.values_list(
        "false_events_per_month", "id", "standing", "set_aside", "area", "start", "end"
    )
    finished = Day.objects.filter(coverage=Day.Coverage.COLLECTED)
    state = [
        asdict(method),
        list(Installation.objects.values_list("method", "definitions")),
        [(sum((rate or 0) <= n for n in FALSE_EVENT_STEPS), *rest) for rate, *rest in rows],
        finished.count(),
    ]
    return xxh3_64_hexdigest(repr(state).encode())


def _trial(method: Method, basis: str, now: datetime) -> ThresholdTrial:
    with locked(Lock.POSTS):
        alarms = Event.objects.of_keywords()
        stored = list(alarms.filter(is_provisional=False).values_list("id", flat=True))
        detect_events(method, now=now)
        events = set(alarms.events().values_list("id", flat=True))
        standing = set(alarms.alarms().exclude(set_aside__in=_REPEATS).values_list("id", flat=True))
        successors = dict(alarms.exclude(merged_into=None).values_list("id", "merged_into"))
        transaction.set_rollback(True)
    goes_on_as = {pk: _last(pk, successors) for pk in stored}
    return ThresholdTrial(
        false_events_per_month=method.false_events_per_month,
        basis=basis,
        event_count=len(events),
        listed_ids=[pk for pk in stored if goes_on_as[pk] in events],
        raised_ids=[pk for pk in stored if goes_on_as[pk] in events or goes_on_as[pk] in standing],
    )


def _last(pk: int, successors: dict[int, int]) -> int:
    passed = set()
    while pk in successors and pk not in passed:
        passed.add(pk)
        pk = successors[pk]
    return pk
