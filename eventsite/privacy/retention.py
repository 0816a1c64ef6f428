"""Removing old posts, while their counts, events, labels and summaries stay."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path

from django.db.models import Count, F, Max, Min

from detection.core.errors import UserError
from detection.models import Day, Event, Import, Match, Post, Repeats, Stage, TopicPost, Variant
from detection.models.correction import Correction
from detection.models.day import local_day, span
from detection.models.erasure import Retention
from detection.models.event import EventQuerySet
from detection.models.source import Recheck, SourceDay
from detection.pipelines.alarms import counts
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.posts import post_store, rejected_files
from summaries.models import Summary
from summaries.pipelines.locks import SUMMARIES
from summaries.pipelines.outbreaks import mention_store

SHORTEST_DAYS, LONGEST_DAYS = 7, 36_500
# An alarm is final once its first day is purged. So a purge waits for one that may still grow,
# but only so long, since the period is a promise to the posts' authors.
MAY_GROW = timedelta(days=3)
LONGEST_WAIT = timedelta(days=28)
# A network's deletes may never stop, so those during the last of these runs are only counted.
_MOST_RUNS = 3
# Purges run hourly, so by then more than one has been missed.
_GRACE = timedelta(hours=3)
_TOP_POSTS = ("gist_top", "summary_top", "quotes")


@dataclass(frozen=True)
class Plan:
    posts: int
    first_day: date
    last_day: date
    corrections: int
    events: int  # Kept, without their posts.


def plan(days: int, *, now: datetime) -> Plan | None:
    """Return what a purge would remove, if anything. Today and the `days` before it are kept."""
    stop = _kept_from(days, now)
    old = Post.objects.filter(created_at__lt=stop).aggregate(
        posts=Count("*"), first=Min("created_at"), last=Max("created_at")
    )
    if not old["posts"]:
        return None
    first, last = local_day(old["first"]), local_day(old["last"])
    corrections = Correction.objects.filter(created_at__lt=stop).count()
    events = Event.objects.events().filter(start__lte=last, end__gte=first).count()
    return Plan(old["posts"], first, last, corrections, events)


def held_from(days: int, *, now: datetime) -> date | None:
    """Return the day from which older posts stay, for the sake of an alarm that is going on."""
    first = _first_day(days, now)
    earliest = max(first - LONGEST_WAIT, Retention.load().first_kept_day or date.min)
    going_on = Event.objects.alarms().filter(
        series=None,
        outbreak__isnull=True,
        start__gte=earliest,
        start__lt=first,
        end__gte=local_day(now) - MAY_GROW,
    )
    return going_on.order_by("start").values_list("start", flat=True).first()


def old_files(days: int, *, now: datetime) -> list[Path]:
    """Return the files of rejected rows that a purge would delete."""
    return rejected_files.written_before(_start_of(_first_day(days, now)))


def purge(days: int, *, now: datetime) -> Plan | None:
    """Count, score and summarise the old days for the last time, then remove their posts.

    Only a failure to count and score those days stops this, since their alarms would be lost.
    """
    from eventsite import cycle  # Its last stage asks this module whether retention has stopped.

    for path in old_files(days, now=now):
        path.unlink(missing_ok=True)
    runs = 0
    while plan(days, now=now):
        runs += 1
        failure = cycle.run_daily(now=now)[Stage.Name.DETECTION]
        with locked(Lock.TOPICS), locked(SUMMARIES), locked(Lock.POSTS):
            if not (planned := plan(days, now=now)):
                break
            old = Day.objects.filter(day__lte=planned.last_day)
            late = list(old.filter(has_late_changes=True).values_list("day", flat=True))
            # Otherwise posts came or went meanwhile, and what was made from them must follow.
            if not old.filter(is_stale=True).exists() and (not late or runs >= _MOST_RUNS):
                for day in late:
                    counts.recount_day(day)
                _remove_before(planned.last_day + timedelta(1), now)
                return planned
        if failure:
            raise failure
    return None


def purge_due(*, now: datetime) -> None:
    """Apply the retention period, if an admin has set one."""
    if days := Retention.load().days:
        purge(days, now=now)


def overdue_since(*, now: datetime) -> date | None:
    """Return the day of the oldest post, if the retention period should have removed it by now."""
    if not (days := Retention.load().days):
        return None
    old = Post.objects.filter(created_at__lt=_kept_from(days, now - _GRACE))
    first = old.aggregate(first=Min("created_at"))["first"]
    return local_day(first) if first else None


def set_period(days: int | None) -> None:
    Retention.objects.update_or_create(pk=1, defaults={"days": days})


def _remove_before(day: date, now: datetime) -> None:
    stop = _start_of(day)
    Retention.objects.update_or_create(pk=1, defaults={"first_kept_day": day, "kept_from": stop})
    for model in (Match, TopicPost, Correction, Recheck, Variant):
        model.objects.filter(created_at__lt=stop).delete()
    mention_store.forget_posts_before(day)
    Repeats.objects.filter(kind=Import.Kind.POSTS, day__lt=day - timedelta(1)).delete()
    SourceDay.objects.filter(day__lt=day).update(stored_bytes=0)
    final = Event.objects.filter(start__lt=day)
    final.filter(is_provisional=True).update(
        is_provisional=False, revision=F("revision") + 1, updated_at=now
    )
    _drop_top_posts(final, stop)
    post_store.remove_before(stop)


def _drop_top_posts(events: EventQuerySet, stop: datetime) -> None:
    """This also tells the changes feed, which hears nothing of a month that is dropped whole."""
    quoting = Summary.objects.filter(event__in=events).exclude(gist_top=[], summary_top=[])
    summaries = list(quoting.only(*_TOP_POSTS))
    for summary in summaries:
        for name in _TOP_POSTS:
            keys = getattr(summary, name)
            setattr(summary, name, [key for key in keys if datetime.fromisoformat(key[0]) >= stop])
    Summary.objects.bulk_update(summaries, _TOP_POSTS, batch_size=500)


def _kept_from(days: int, now: datetime) -> datetime:
    return _start_of(held_from(days, now=now) or _first_day(days, now))


def _first_day(days: int, now: datetime) -> date:
    if not SHORTEST_DAYS <= days <= LONGEST_DAYS:
        raise UserError(f"a retention period is from {SHORTEST_DAYS} to {LONGEST_DAYS:,} days")
    return local_day(now) - timedelta(days)


def _start_of(day: date) -> datetime:
    return span(day, day)[0]
