"""The posts that an event is explained from, and those that they are compared with."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl
from django.db.models import Sum

from detection.models import Area, DailyCount, Day, Event
from detection.models.day import span
from detection.pipelines import bulk
from detection.pipelines.event_posts import series_posts
from detection.sources.times import INSTANT
from summaries.core.limits import BASELINE_DAYS
from summaries.models import Summary

MOST_GIST_POSTS = 6_000
THIN_SERIES_POSTS = 300
THIN_GROUP_POSTS = 100
# More than five baseline posts for each in the gist add little to a test's power.
BASELINE_RATIO, LEAST_SAMPLE, MOST_SAMPLE = 5, 1_000, 5_000
_SLICES = 101  # A prime, so that they start at all times of day.
_POSTS: bulk.Schema = {"created_at": INSTANT, "id": pl.Int64, "text": pl.String, "author": pl.Int64}


@dataclass(frozen=True)
class Baseline:
    """`posts` has `text`, `author` and `is_local`, and may be a sample of `size` posts."""

    kind: str
    size: int
    posts: pl.DataFrame


def sampling(event: Event) -> int:
    """Return n, where one in n of the event's posts is enough to read."""
    return math.ceil(event.post_count / MOST_GIST_POSTS) or 1


def own_posts(event: Event, one_in: int) -> pl.DataFrame:
    """Return the event's posts, from the day before the first that rose to the last."""
    first, last = event.risen_days[0] - timedelta(1), event.risen_days[-1]
    if event.group_id is not None:
        return series_posts(
            event.group_id,
            event.area,
            first,
            last,
            neighbour_ids=event.neighbour_ids,
            one_in=one_in,
        )
    start, stop = span(first, last)
    return bulk.read(
        """
        SELECT p.created_at, p.id, p.text, p.author
        FROM detection_topic t JOIN detection_topicpost m ON m.topic_id = t.id, LATERAL (
            SELECT * FROM detection_post WHERE (created_at, id) = (m.created_at, m.post_id)
                AND created_at >= %(start)s AND created_at < %(stop)s LIMIT 1
        ) AS p
        WHERE t.event_id = %(event)s AND m.created_at >= %(start)s AND m.created_at < %(stop)s
            AND mod(m.post_id, %(one_in)s) = 0
        """,
        {"event": event.id, "start": start, "stop": stop, "one_in": one_in},
        _POSTS,
    ).sort("created_at", "text", "id")


def baseline_days(event: Event) -> tuple[date, date]:
    return event.start - timedelta(BASELINE_DAYS), event.start - timedelta(1)


def widened_baseline(event: Event, gist_size: int) -> Baseline:
    """Return the series' posts of the 28 days before or, if those are few, a wider set.

    Against a handful of earlier posts no term is significant.
    """
    wanted = min(max(BASELINE_RATIO * gist_size, LEAST_SAMPLE), MOST_SAMPLE)
    if event.group_id is None:
        others = _other_posts(event, *baseline_days(event), wanted)
        if len(others) < THIN_GROUP_POSTS:
            others = _other_posts(event, baseline_days(event)[0], event.end, wanted)
        return _with_local(Summary.Baseline.ALL, len(others), others, others.clear())
    size, local = _series_sample(event, event.area, wanted)
    if size >= THIN_SERIES_POSTS:
        return _with_local(Summary.Baseline.SERIES, size, local, local.clear())
    if not event.area.is_everywhere:
        size, group = _series_sample(event, Area.objects.everywhere(), wanted)
        if size >= THIN_GROUP_POSTS:
            return _with_local(Summary.Baseline.GROUP, size, group, local)
    elif size >= THIN_GROUP_POSTS:
        return _with_local(Summary.Baseline.SERIES, size, local, local.clear())
    others = _other_posts(event, *baseline_days(event), wanted)
    return _with_local(Summary.Baseline.ALL, len(others), others, local)


def _with_local(kind: str, size: int, wider: pl.DataFrame, local: pl.DataFrame) -> Baseline:
    rest = wider.join(local, on="id", how="anti", maintain_order="left")
    parts = (rest.with_columns(is_local=False), local.with_columns(is_local=True))
    return Baseline(kind, size, pl.concat(p.select("text", "author", "is_local") for p in parts))


def _series_sample(event: Event, area: Area, wanted: int) -> tuple[int, pl.DataFrame]:
    days = baseline_days(event)
    neighbours = event.neighbour_ids if area == event.area else []
    counts = DailyCount.objects.filter(
        group=event.keyword_group, area__in=[area.id, *neighbours], day__range=days
    )
    size = counts.aggregate(posts=Sum("post_count", default=0))["posts"]
    one_in = round(size / wanted) or 1
    posts = series_posts(
        event.keyword_group.id, area, *days, neighbour_ids=neighbours, one_in=one_in
    )
    return size if one_in > 1 else len(posts), posts


def _other_posts(event: Event, first: date, last: date, wanted: int) -> pl.DataFrame:
    """Return posts from all through these days that are not the event's topic's.

    They are the first of each of many slices of time, so the cost does not grow with the stream.
    """
    collected = Day.objects.filter(day__range=(first, last)).coverage()
    start, stop = span(collected["first"] or first, collected["last"] or last)
    return bulk.read(
        """
        SELECT sample.* FROM generate_series(0, %(slices)s - 1) AS n, LATERAL (
            SELECT created_at, id, text, author FROM detection_post p
            WHERE created_at >= %(start)s + n * %(width)s
                AND created_at < %(start)s + (n + 1) * %(width)s
                AND created_at >= %(start)s AND created_at < %(stop)s AND NOT is_retweet
                AND NOT EXISTS (
                    SELECT FROM detection_topic t JOIN detection_topicpost m ON m.topic_id = t.id
                    WHERE t.event_id = %(event)s
                        AND (m.created_at, m.post_id) = (p.created_at, p.id)
                    OFFSET 0
                )
            ORDER BY created_at, id LIMIT %(limit)s
        ) AS sample
        """,
        {
            **{"start": start, "stop": stop, "width": (stop - start) / _SLICES, "event": event.id},
            "slices": _SLICES,
            "limit": wanted if collected["posts"] <= wanted else math.ceil(2 * wanted / _SLICES),
        },
        _POSTS,
    )
