"""Collected days."""

from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Any

import polars as pl
from django.db import models
from django.db.models import Count, Max, Min, Q, Sum
from django.utils import timezone

# Networks delete old posts all day long, and each has every later day scored again. So what they
# change before this stretch, which ends at the latest collected day, waits for a thorough run.
RECENT = timedelta(days=3)


class DayQuerySet(models.QuerySet["Day"]):
    def mark_stale(self, days: Iterable[date]) -> None:
        Day.objects.bulk_create(
            [Day(day=day) for day in days],
            update_conflicts=True,
            unique_fields=["day"],
            update_fields=["is_stale"],
        )

    def mark_changed(self, days: Iterable[date]) -> None:
        """As `mark_stale`, but an old day that has been counted waits for a thorough run."""
        days = set(days)
        old = Day.objects.filter(day__in=days, day__lt=self.first_recent(), is_stale=False)
        old.filter(has_late_changes=False).update(has_late_changes=True)
        self.mark_stale(days - set(old.values_list("day", flat=True)))

    def admit_late_changes(self) -> None:
        self.filter(has_late_changes=True).update(is_stale=True, has_late_changes=False)

    def first_recent(self) -> date:
        latest = Day.objects.aggregate(day=Max("day"))["day"]
        return latest - RECENT if latest else date.min

    def coverage(self) -> dict[str, Any]:
        """Return `count`, `first`, `last`, the counted `posts` and the days `waiting` for it."""
        return self.aggregate(
            count=Count("day"),
            first=Min("day"),
            last=Max("day"),
            posts=Sum("post_count", default=0),
            waiting=Count("day", filter=Q(is_stale=True)),
        )


class Day(models.Model):
    """A local day on which something was collected. A day with no row is missing, not zero."""

    class Coverage(models.TextChoices):
        COLLECTED = "collected"
        PARTIAL = "partial"
        UNFINISHED = "unfinished"
        MISSING = "missing"  # Only a trickle came.

    day = models.DateField(primary_key=True)
    post_count = models.IntegerField(null=True, help_text="Without retweets; null until counted.")
    posts_apart = models.JSONField(
        default=dict, help_text="How many of those are of each source that is kept apart."
    )
    voice_count = models.IntegerField(
        null=True, help_text="The main source's posts less repeats. If null, all of them."
    )
    coverage = models.TextField(
        choices=Coverage, default=Coverage.COLLECTED, db_default="collected"
    )
    is_stale = models.BooleanField(default=True, help_text="Whether it needs counting again.")
    has_late_changes = models.BooleanField(
        default=False, db_default=False, help_text="Whether the next thorough run makes it stale."
    )

    objects = DayQuerySet.as_manager()


def span(first: date, last: date) -> tuple[datetime, datetime]:
    """Return the first instant of one local day, and the first instant after another."""
    zone = timezone.get_default_timezone()
    after = last + timedelta(days=1)
    return datetime.combine(first, time.min, zone), datetime.combine(after, time.min, zone)


def days_from(first: date, last: date) -> list[date]:
    """Return each day, with both ends."""
    return [first + timedelta(n) for n in range((last - first).days + 1)]


def local_days(times: pl.Series) -> pl.Series:
    return times.dt.convert_time_zone(timezone.get_default_timezone_name()).dt.date()


def local_day(instant: datetime) -> date:
    return timezone.localdate(instant, timezone.get_default_timezone())
