"""The posts that an event is explained from, and those that they are compared with."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl
from django.db.models import Sum

from detection.core.identity import stable_hash
from detection.models import Area, DailyCount, Day, Event, KeywordGroup
from detection.models.day import span
from detection.pipelines.db import bulk
from detection.pipelines.events.posts import PostSet
from detection.pipelines.posts.post_store import schema_of
from summaries.core.gist import BASELINE_PARTS
from summaries.core.limits import BASELINE_DAYS
from summaries.core.stories import SKETCHED_POSTS
from summaries.models import Summary

GIST_POSTS = 5_000
MOST_HASHED = 50_000
THIN_SERIES_POSTS = 300
THIN_GROUP_POSTS = 100
LEAST_LOCAL_POSTS = 30
# More than five baseline posts for each in the gist add little to a test's power.
BASELINE_RATIO, LEAST_SAMPLE, MOST_SAMPLE = 5, 1_000, 5_000
OLD_DAYS, OLD_POSTS = (timedelta(98), timedelta(85)), 200
SLICES = 101  # A prime, so that they start at all times of day.
_POSTS = schema_of("created_at", "id", "text", "author")


@dataclass(frozen=True)
class Baseline:
    """`posts` has what `Gist` needs, and may be a sample of the `size` posts."""

    kind: str
    size: int
    posts: pl.DataFrame


def own_posts(event: Event, *, are_all_read: bool) -> PostSet:
    """Return the event's posts, from the day before the first that rose to the last."""
    posts = PostSet.of_event(event, event.risen_days[0] - timedelta(1), event.risen_days[-1])
    return posts if are_all_read else posts.sample(GIST_POSTS, of=event.post_count)


def read(posts: PostSet) -> pl.DataFrame:
    return posts.read(*_POSTS)


def read_with_places(posts: PostSet) -> pl.DataFrame:
    return posts.read(*_POSTS, "lon", "lat", "precision", "placed_by")


def no_baseline() -> Baseline:
    flags = dict.fromkeys(BASELINE_PARTS, pl.Boolean)
    return Baseline("", 0, pl.DataFrame(schema={**_POSTS, **flags}))


def census(event: Event, gist: pl.DataFrame, *, is_sample: bool) -> tuple[int, list[int]]:
    """Return the size of the whole gist, and the lowest hashes of its posts' times and texts.

    Two samples of the same posts have few in common, so stories need more than the gist's sample.
    """
    size = len(gist)
    if is_sample:
        whole = PostSet.of_event(event).on_days(event.risen_days)
        size = whole.keys().count()
        gist = whole.sample(MOST_HASHED, of=size).read("created_at", "text")
    hashes = stable_hash(gist, pl.col("created_at").dt.epoch("s"), pl.col("text"))
    return size, sorted(hashes.unique().bottom_k(SKETCHED_POSTS))


def baseline_days(event: Event) -> tuple[date, date]:
    return event.start - timedelta(BASELINE_DAYS), event.start - timedelta(1)


def widened_baseline(event: Event, gist_size: int) -> Baseline:
    """Return the series' posts of the 28 days before or, if those are few, a wider set.

    Against a handful of earlier posts no term is significant.
    """
    wanted = min(max(BASELINE_RATIO * gist_size, LEAST_SAMPLE), MOST_SAMPLE)
    kind, size, wider = _widest_needed(event, wanted)
    is_widened = not event.is_topic and kind != Summary.Baseline.SERIES
    local = _local_posts(event) if is_widened else wider.clear()
    rest = wider.join(local, on="id", how="anti", maintain_order="left")
    parts = (
        rest,
        local.with_columns(is_local=True),
        _old_posts(event).with_columns(is_old=True),
    )
    halfway = span(baseline_days(event)[0], event.start - timedelta(BASELINE_DAYS // 2 + 1))[1]
    posts = pl.concat(parts, how="diagonal").with_columns(pl.col(pl.Boolean).fill_null(False))
    is_early = (pl.col("created_at").dt.epoch("s") < halfway.timestamp()) & ~pl.col("is_old")
    return Baseline(kind, size, posts.with_columns(is_early=is_early))


def _old_posts(event: Event) -> pl.DataFrame:
    """Return some of the series' posts from three months before."""
    if event.is_topic:
        return pl.DataFrame(schema=_POSTS)
    days, group = (event.start - OLD_DAYS[0], event.start - OLD_DAYS[1]), event.keyword_group.id
    size = _sizes(event, event.area, days).get(group, 0)
    return _sample(event, group, event.area, days, OLD_POSTS, of=size)


def _widest_needed(event: Event, wanted: int) -> tuple[str, int, pl.DataFrame]:
    days = baseline_days(event)
    if not event.is_topic:
        group = event.keyword_group.id
        for kind, area, least in (
            (Summary.Baseline.SERIES, event.area, THIN_SERIES_POSTS),
            (Summary.Baseline.GROUP, Area.objects.everywhere(), THIN_GROUP_POSTS),
        ):
            if (size := _sizes(event, area, days).get(group, 0)) >= least:
                posts = _sample(event, group, area, days, wanted, of=size)
                return Summary.Baseline.SERIES if area == event.area else kind, size, posts
    others = _other_posts(event, *days, wanted)
    if len(others) < THIN_GROUP_POSTS and event.is_topic:
        others = _other_posts(event, days[0], event.end, wanted)
    return Summary.Baseline.ALL, len(others), others


def _local_posts(event: Event) -> pl.DataFrame:
    """Return the series' few posts, with some of its area's busiest groups if they are very few."""
    days = baseline_days(event)
    sizes = _sizes(event, event.area, days)
    own = event.keyword_group.id
    parts = [_sample(event, own, event.area, days, THIN_SERIES_POSTS, of=sizes.get(own, 0))]
    if len(parts[0]) < LEAST_LOCAL_POSTS and not event.area.is_everywhere:
        busiest = sorted(sizes.keys() - {own}, key=lambda group: (-sizes[group], group))[:2]
        parts += [
            _sample(event, g, event.area, days, LEAST_LOCAL_POSTS, of=sizes[g]) for g in busiest
        ]
    return pl.concat(parts).unique("id", maintain_order=True)


def _neighbours(event: Event, area: Area) -> list[int]:
    return event.neighbour_ids if area == event.area else []


def _sizes(event: Event, area: Area, days: tuple[date, date]) -> dict[int, int]:
    """Return each group's posts in the area from one day to another."""
    counts = DailyCount.objects.filter(
        group__in=KeywordGroup.with_copies.filter(source=event.group.source if event.group else ""),
        area__in=[area.id, *_neighbours(event, area)],
        day__range=days,
    )
    return dict(counts.values_list("group").annotate(Sum("post_count")))


def _sample(
    event: Event, group_id: int, area: Area, days: tuple[date, date], about: int, *, of: int
) -> pl.DataFrame:
    series = PostSet.of_series(group_id, area, *days, _neighbours(event, area))
    return read(series.sample(about, of=of))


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
            ORDER BY created_at, md5(text) LIMIT %(limit)s
        ) AS sample
        """,
        {
            **{"start": start, "stop": stop, "width": (stop - start) / SLICES, "event": event.id},
            "slices": SLICES,
            "limit": wanted if collected["posts"] <= wanted else math.ceil(2 * wanted / SLICES),
        },
        _POSTS,
    )
