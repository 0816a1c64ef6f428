"""Daily counts: always recomputed from the matches, never incremented."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import groupby

import polars as pl
from django.conf import settings
from django.db.models.functions import TruncDate

from detection.core.series import Calendar, ScoredSeries
from detection.models import Area, DailyCount, Day, Installation, Post
from detection.models.day import span
from detection.pipelines import bulk, matches


def adopt_time_zone() -> None:
    """If the time zone has changed, mark every day for counting by the new one."""
    installation = Installation.load()
    if installation.time_zone != settings.TIME_ZONE:
        Day.objects.all().delete()
        DailyCount.objects.all().delete()
        Day.objects.mark_stale(
            Post.objects.values_list(TruncDate("created_at"), flat=True).distinct()
        )
        installation.time_zone = settings.TIME_ZONE
        installation.save()


def recount() -> list[date]:
    """Count the stale days again, and return them in order. The caller holds the lock."""
    adopt_time_zone()
    days = list(Day.objects.filter(is_stale=True).order_by("day").values_list("day", flat=True))
    shared = {"zone": settings.TIME_ZONE, "everywhere": Area.objects.everywhere().id}
    shared |= matches.key_ranges()
    for first, last in _runs(days):
        start, stop = span(first, last)
        DailyCount.objects.filter(day__range=(first, last)).delete()
        bulk.execute(_COUNT_MATCHES, {**shared, "start": start, "stop": stop})
    spans = [span(day, day) for day in days]
    starts, stops = [start for start, _ in spans], [stop for _, stop in spans]
    bulk.execute(_COUNT_POSTS, {"days": days, "starts": starts, "stops": stops})
    return days


def load_series(calendar: Calendar, group_id: int, area_ids: list[int]) -> ScoredSeries:
    """Return the group's counts on every day of the calendar, a row for each area."""
    counts = bulk.read(
        """
        SELECT area_id, day, post_count FROM detection_dailycount
        WHERE group_id = %(group)s AND area_id = ANY(%(areas)s::bigint[])
            AND day BETWEEN %(first)s AND %(last)s
        """,
        {
            "group": group_id,
            "areas": area_ids,
            "first": calendar.first_day,
            "last": calendar.day(len(calendar.volume) - 1),
        },
        {"area_id": pl.Int64, "day": pl.Date, "post_count": pl.Int64},
    )
    return ScoredSeries(calendar, calendar.matrix(counts, area_ids))


def _runs(days: list[date]) -> Iterator[tuple[date, date]]:
    """Yield the first and last of each run of consecutive days."""
    for _, run in groupby(enumerate(days), lambda item: item[1] - timedelta(days=item[0])):
        members = [day for _, day in run]
        yield members[0], members[-1]


_COUNT_MATCHES = """
    WITH counted AS (
        SELECT group_id, area_id, (created_at AT TIME ZONE %(zone)s)::date AS day, count(*) AS n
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
    UPDATE detection_day SET is_stale = false, post_count = (
        SELECT count(*) FROM detection_post
        WHERE created_at >= stale.start AND created_at < stale.stop AND NOT is_retweet
    )
    FROM unnest(%(days)s::date[], %(starts)s::timestamptz[], %(stops)s::timestamptz[])
        AS stale (day, start, stop)
    WHERE detection_day.day = stale.day
"""
