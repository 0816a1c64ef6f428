"""Daily counts: always recomputed from the matches, never incremented."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby

import polars as pl
from django.conf import settings

from detection.models import Area, DailyCount, Day, Import, Installation
from detection.models.day import local_days, span
from detection.models.erasure import first_kept_day
from detection.pipelines.alarms import voice_counts
from detection.pipelines.db import bulk
from detection.pipelines.keywords import matches
from detection.sources.tables.times import INSTANT

# A change to a group that moves its counts by no more than this leaves its baseline as good.
_STEADY_SHARE = 0.05


def adopt_time_zone() -> None:
    """If the time zone has changed, mark every day for counting by the new one."""
    installation = Installation.load()
    if installation.time_zone != settings.TIME_ZONE:
        Day.objects.filter(day__gte=first_kept_day()).delete()
        DailyCount.objects.filter(day__gte=first_kept_day()).delete()
        # Every zone's midnight falls on a quarter of an hour.
        quarters = bulk.read(
            "SELECT DISTINCT date_bin('15 min', created_at, 'epoch') FROM detection_post",
            {},
            {"start": INSTANT},
        )
        Day.objects.mark_stale(local_days(quarters["start"]).unique())
        installation.time_zone = settings.TIME_ZONE
        installation.save(update_fields=["time_zone"])


def kept_totals() -> pl.DataFrame:
    """Once days have been purged, return each `group`'s `posts` on each `day` that was kept."""
    kept_from = first_kept_day()
    return bulk.read(
        """
        SELECT group_id, day, post_count FROM detection_dailycount
        WHERE %(has_purged)s AND group_id = ANY(%(groups)s::bigint[]) AND area_id = %(area)s
            AND day >= %(day)s
        """,
        {
            "has_purged": kept_from > date.min,
            "groups": matches.key_ranges()["groups"],
            "area": Area.objects.everywhere().id,
            "day": kept_from,
        },
        {"group": pl.Int64, "day": pl.String, "posts": pl.Int64},
    )


def steady_groups(before: pl.DataFrame) -> set[int]:
    """Return the groups whose `kept_totals` are much as they were, on the days that had any."""
    after = kept_totals().filter(pl.col("day") <= pl.lit(before["day"].max(), pl.String))
    both = before.join(after, on=["group", "day"], how="full", coalesce=True).fill_null(0)
    moved = (pl.col("posts") - pl.col("posts_right")).abs().sum()
    is_steady = (moved <= _STEADY_SHARE * pl.col("posts").sum()).over("group")
    return set(both.filter(is_steady)["group"])


def recount() -> list[date]:
    """Count the stale days again, and return them in order. The caller holds the lock."""
    adopt_time_zone()
    days = list(Day.objects.filter(is_stale=True).order_by("day").values_list("day", flat=True))
    kept_from = first_kept_day()
    for run in _runs([day for day in days if day >= kept_from]):
        _count(run)
    voice_counts.estimate_purged_days()
    Day.objects.filter(is_stale=True).update(is_stale=False)
    return days


def recount_day(day: date) -> None:
    """Count one day again now, and leave it for detection to score. The caller holds the lock."""
    Day.objects.mark_stale([day])
    if day >= first_kept_day():
        _count([day])


def _count(run: list[date]) -> None:
    # Midnights are worked out here: PostgreSQL takes zones such as CET for fixed offsets.
    starts, stops = map(list, zip(*(span(day, day) for day in run), strict=True))
    bounds = {"days": run, "starts": starts, "stops": stops}
    keys = {"everywhere": Area.objects.everywhere().id, **matches.key_ranges()}
    DailyCount.objects.filter(day__range=(run[0], run[-1])).delete()
    bulk.execute(_COUNT_MATCHES, {**keys, **bounds, "start": starts[0], "stop": stops[-1]})
    bulk.execute(_COUNT_POSTS, bounds)
    if Import.objects.apart().exists():
        bulk.execute(_COUNT_POSTS_APART, bounds)
    voice_counts.count(run)


def _runs(days: list[date]) -> Iterator[list[date]]:
    """Yield each run of consecutive days."""
    for _, run in groupby(enumerate(days), lambda item: item[1] - timedelta(days=item[0])):
        yield [day for _, day in run]


_COUNT_MATCHES = """
    WITH counted AS (
        SELECT group_id, area_id,
            (%(days)s::date[])[width_bucket(created_at, %(starts)s::timestamptz[])] AS day,
            count(*) AS n
        FROM detection_match
        WHERE group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
            AND created_at >= %(start)s AND created_at < %(stop)s AND kept
        GROUP BY 1, 2, 3
    )
    INSERT INTO detection_dailycount (group_id, area_id, day, post_count)
    SELECT group_id, area_id, day, n FROM counted WHERE area_id <> %(everywhere)s
    UNION ALL
    SELECT group_id, %(everywhere)s, day, sum(n) FROM counted GROUP BY group_id, day
"""

_COUNT_POSTS = """
    UPDATE detection_day SET post_count = (
        SELECT count(*) FROM detection_post
        WHERE created_at >= stale.start AND created_at < stale.stop AND NOT is_retweet
    )
    FROM unnest(%(days)s::date[], %(starts)s::timestamptz[], %(stops)s::timestamptz[])
        AS stale (day, start, stop)
    WHERE detection_day.day = stale.day
"""

_COUNT_POSTS_APART = """
    UPDATE detection_day SET posts_apart = (
        SELECT coalesce(jsonb_object_agg(source, posts), '{}') FROM (
            SELECT source, count(*) AS posts
            FROM detection_post p JOIN detection_import i ON i.id = p.import_id AND is_apart
            WHERE p.created_at >= stale.start AND p.created_at < stale.stop AND NOT is_retweet
            GROUP BY source
        ) AS counted
    )
    FROM unnest(%(days)s::date[], %(starts)s::timestamptz[], %(stops)s::timestamptz[])
        AS stale (day, start, stop)
    WHERE detection_day.day = stale.day
"""
