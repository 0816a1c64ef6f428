"""Which posts clustering has not read, in whatever order they arrived.

A day's count shows that it changed, an hour's digest shows where, and the hour's ids show which.
"""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta

import numpy as np
import polars as pl
from django.db.models import Exists, OuterRef
from numpy.typing import NDArray

from detection.models import Day
from detection.models.day import span
from detection.models.erasure import first_kept_day
from detection.models.topic import ClusteredDay, ClusteredHour
from detection.pipelines.db import bulk
from detection.pipelines.db.read_ahead import gathered
from detection.pipelines.posts import post_store
from detection.sources.tables.times import INSTANT

BATCH_POSTS = 50_000
# So many are clustered in one transaction, within which the batches overlap.
TRANSACTION_POSTS = 500_000
_HOUR = timedelta(hours=1)
_COLUMNS = ("created_at", "id", "is_retweet", "text", "lang")


def changed_days() -> Iterator[dict[date, int | None]]:
    """Yield the changed days with their counts, oldest first, a stretch at a time."""
    as_read = ClusteredDay.objects.filter(day=OuterRef("day"), post_count=OuterRef("post_count"))
    days = Day.objects.filter(day__gte=first_kept_day()).order_by("day")
    counts = dict(days.values_list("day", "post_count"))
    same = set(days.filter(Exists(as_read), is_stale=False).values_list("day", flat=True))
    # An unchanged day between two changed ones is looked at too, so it counts towards the size.
    for stretch in gathered(counts, lambda day: counts[day] or 0, TRANSACTION_POSTS):
        if changed := {day: counts[day] for day in stretch if day not in same}:
            yield changed


def changed_hours(first: date, last: date) -> Iterator[list[list[datetime]]]:
    """Yield the changed hours of these days in batches, oldest first, a transaction at a time."""
    start, stop = span(first, last)
    hours = bulk.read(
        """
        SELECT start, stored.posts FROM (
            SELECT date_trunc('hour', created_at, 'UTC'), count(*), bit_xor(id) FROM detection_post
            WHERE created_at >= %(start)s AND created_at < %(stop)s GROUP BY 1
        ) AS stored (start, posts, digest)
        LEFT JOIN detection_clusteredhour seen USING (start)
        WHERE (stored.posts, stored.digest) IS DISTINCT FROM (seen.posts, seen.digest)
        ORDER BY start
        """,
        {"start": hour_of(start), "stop": hour_of(stop - timedelta(seconds=1)) + _HOUR},
        {"start": INSTANT, "posts": pl.Int64},
    )
    sizes: dict[datetime, int] = dict(hours.iter_rows())
    for together in gathered(sizes, lambda hour: sizes[hour], TRANSACTION_POSTS):
        yield list(gathered(together, lambda hour: sizes[hour], BATCH_POSTS))


def take(hours: Sequence[datetime]) -> Iterator[pl.DataFrame]:
    """Note that these hours are read, and return their unread posts, oldest first.

    Those of one second are in the order of their text, since an id may differ from home to home.
    They come in several parts if an hour is crowded, as when a file gives dates without times.
    """
    posts = bulk.read(
        f"""
        SELECT {", ".join(_COLUMNS)} FROM unnest(%(hours)s::timestamptz[]) AS hour, LATERAL (
            SELECT * FROM detection_post
            WHERE created_at >= hour AND created_at < hour + interval '1 hour' OFFSET 0
        ) AS posts
        """,
        {"hours": list(hours)},
        post_store.schema_of(*_COLUMNS),
    ).sort("created_at", "text", "is_retweet", "id")
    stored = ClusteredHour.objects.filter(start__in=hours).values_list("post_ids", flat=True)
    read = np.frombuffer(b"".join(stored), "<i8")
    ids = posts.group_by(pl.col("created_at").dt.truncate("1h")).agg("id")
    by_hour = zip(ids["created_at"], (of_hour.to_numpy() for of_hour in ids["id"]), strict=True)
    ClusteredHour.objects.filter(start__in=hours).delete()
    ClusteredHour.objects.bulk_create(_hour(*hour) for hour in by_hour)
    unread = posts.filter(~pl.col("id").is_in(pl.Series(read).implode()))
    return unread.iter_slices(2 * BATCH_POSTS)


def note_read(counts: dict[date, int | None]) -> None:
    ClusteredDay.objects.bulk_create(
        [ClusteredDay(day=day, post_count=count) for day, count in counts.items()],
        update_conflicts=True,
        unique_fields=["day"],
        update_fields=["post_count"],
    )


def mark_unread(created_at: datetime, post_id: int) -> None:
    if hour := ClusteredHour.objects.filter(start=hour_of(created_at)).first():
        ids = np.frombuffer(hour.post_ids, "<i8")
        _hour(hour.start, ids[ids != post_id]).save()


def hour_of(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(minute=0, second=0, microsecond=0)


def _hour(start: datetime, post_ids: NDArray[np.int64]) -> ClusteredHour:
    ids = post_ids.astype("<i8")
    digest = int(np.bitwise_xor.reduce(ids))
    return ClusteredHour(start=start, posts=len(ids), digest=digest, post_ids=ids.tobytes())
