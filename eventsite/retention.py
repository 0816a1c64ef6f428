"""Removing old posts, while their counts, events, labels and summaries stay."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

from django.db.models import Count, Max, Min
from django.utils import timezone

from detection.core.errors import UserError
from detection.models import Day, Event, Match, Post, TopicPost
from detection.models.correction import Correction
from detection.models.day import span
from detection.models.erasure import Retention
from detection.models.source import Recheck, SourceDay
from detection.pipelines import post_store
from detection.pipelines.locks import Lock, locked
from eventsite import cycle
from summaries.models import Summary

# An event must be over, and have been seen, before its posts go.
SHORTEST_DAYS, LONGEST_DAYS = 7, 36_500


@dataclass(frozen=True)
class Plan:
    posts: int
    first_day: date
    last_day: date
    corrections: int
    events: int  # Kept, without their posts.


def plan(days: int, *, now: datetime) -> Plan | None:
    """Return what a purge would remove, if anything. Today and the `days` before it are kept."""
    if not SHORTEST_DAYS <= days <= LONGEST_DAYS:
        raise UserError(f"a retention period is from {SHORTEST_DAYS} to {LONGEST_DAYS:,} days")
    stop = _start_of(_day(now) - timedelta(days))
    old = Post.objects.filter(created_at__lt=stop).aggregate(
        posts=Count("*"), first=Min("created_at"), last=Max("created_at")
    )
    if not old["posts"]:
        return None
    first, last = _day(old["first"]), _day(old["last"])
    corrections = Correction.objects.filter(created_at__lt=stop).count()
    events = Event.objects.events().filter(start__lte=last, end__gte=first).count()
    return Plan(old["posts"], first, last, corrections, events)


def purge(days: int, *, now: datetime) -> Plan | None:
    """Count, score and summarise the old days for the last time, then remove their posts."""
    while planned := plan(days, now=now):
        cycle.run_daily(now=now)
        with locked(Lock.TOPICS), locked(Lock.SUMMARIES), locked(Lock.POSTS):
            # Otherwise posts came in meanwhile, and must be counted first.
            is_counted = not Day.objects.filter(is_stale=True, day__lte=planned.last_day).exists()
            if is_counted:
                _remove_before(planned.last_day + timedelta(1))
                return planned
    return None


def purge_due(*, now: datetime) -> None:
    """Apply the retention period, if an admin has set one."""
    if days := Retention.load().days:
        purge(days, now=now)


def set_period(days: int | None) -> None:
    Retention.objects.update_or_create(pk=1, defaults={"days": days})


def _remove_before(day: date) -> None:
    stop = _start_of(day)
    Retention.objects.update_or_create(pk=1, defaults={"first_kept_day": day, "kept_from": stop})
    for model in (Match, TopicPost, Correction, Recheck):
        model.objects.filter(created_at__lt=stop).delete()
    SourceDay.objects.filter(day__lt=day).update(stored_bytes=0)
    over = Summary.objects.filter(event__end__lt=day)
    over.exclude(gist_top=[], summary_top=[]).update(gist_top=[], summary_top=[])
    post_store.remove_before(stop)


def _day(instant: datetime) -> date:
    return timezone.localdate(instant, timezone.get_default_timezone())


def _start_of(day: date) -> datetime:
    return span(day, day)[0]
