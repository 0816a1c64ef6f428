"""A topic event's posts, cut into time frames and told frame by frame."""

from typing import Any

import polars as pl
from django.utils import timezone

from detection.core.method import Method
from detection.models import Day, Event
from detection.models.day import span
from detection.pipelines.db import bulk
from detection.pipelines.events.posts import PostSet
from detection.pipelines.posts.post_store import sampling, schema_of
from summaries.core.temporal_tfidf import digests
from summaries.pipelines.evidence import SLICES

MAX_FRAMES = 10
MIN_FRAME_POSTS = 3
SAMPLE_POSTS = 3_000
OTHER_POSTS = 1_000
LOOKED_THROUGH = 5_000
_FRAME_LENGTHS = ("1h", "2h", "3h", "6h", "12h", "1d", "2d", "1w")
_SCHEMA = {**schema_of("created_at", "id"), "cluster": pl.Int64, **schema_of("text")}


def frames_of(event: Event, method: Method) -> list[dict[str, Any]]:
    """Frames are hours, or the shortest longer stretch that gives no more than ten."""
    own = PostSet.of_event(event)
    times = own.times().to_frame()
    # On the clock's face, since a frame may begin at a time that a change of clocks skips.
    zone = timezone.get_default_timezone()
    local = pl.col("created_at").dt.convert_time_zone(str(zone)).dt.replace_time_zone(None)
    for length in _FRAME_LENGTHS:
        start = local.dt.truncate(length).alias("start")
        frames = times.group_by(start).len().filter(pl.col("len") >= MIN_FRAME_POSTS).sort("start")
        if len(frames) <= MAX_FRAMES and (2 * frames["len"].sum() >= len(times) or length == "1w"):
            break
    if frames.is_empty():
        return []
    sample = own.sample(SAMPLE_POSTS, of=len(times)).read("created_at", "id", "text")
    sample = sample.with_columns(cluster=pl.lit(0, pl.Int64))
    posts = pl.concat([sample, _other_posts(event)], how="diagonal").with_columns(start)
    posts = posts.with_columns(
        document=pl.struct("cluster", "start").rank("dense").cast(pl.Int64) - 1
    )
    sampled = posts.filter(cluster=0).group_by("start", "document").len("sampled")
    frames = frames.join(sampled, on="start", maintain_order="left")
    frames = frames.with_columns(stop=pl.col("start").dt.offset_by(length))
    documents, wanted = posts["document"].to_numpy(), frames["document"].to_list()
    told = digests(posts["text"], documents, wanted, is_best=method.is_best)
    return [
        {
            "start": frame["start"].replace(tzinfo=zone).isoformat(),
            "stop": frame["stop"].replace(tzinfo=zone).isoformat(),
            "posts": frame["len"],
            "terms": [(word, round(count / frame["sampled"], 3)) for word, count in digest.terms],
            "top": [
                (posts["created_at"][row].isoformat(), posts["id"][row]) for row in digest.rows
            ],
        }
        for frame, digest in zip(frames.iter_rows(named=True), told, strict=True)
    ]


def _other_posts(event: Event) -> pl.DataFrame:
    """Return some posts of the other clusters of its days, which are numbered from 1."""
    start, stop = span(event.start, event.end)
    collected = Day.objects.filter(day__range=(event.start, event.end)).coverage()["posts"]
    width = (stop - start) / SLICES
    params = {
        "slices": SLICES,
        "width": width,
        "opening": width / sampling(collected, LOOKED_THROUGH),
        "start": start,
        "stop": stop,
        "topic": event.topic.id,
        "others": OTHER_POSTS,
    }
    # Of a busy stream, only the opening of each slice of time is looked through. The lowest
    # hashes are a fair sample of that, and the same in any installation.
    others = """
        SELECT m.created_at, post_id, cluster + 1, text
        FROM generate_series(0, %(slices)s - 1) AS n, LATERAL (
            SELECT * FROM detection_clusterpost
            WHERE created_at >= %(start)s + n * %(width)s AND created_at < %(stop)s
                AND created_at < %(start)s + n * %(width)s + %(opening)s
                AND wording IS NOT NULL OFFSET 0
        ) AS m, LATERAL (
            SELECT text FROM detection_post p WHERE (p.created_at, p.id) = (m.created_at, m.post_id)
                AND p.created_at >= %(start)s AND p.created_at < %(stop)s LIMIT 1
        ) AS p
        WHERE NOT EXISTS (
            SELECT FROM detection_topicpost
            WHERE (topic_id, created_at, post_id) = (%(topic)s, m.created_at, m.post_id) OFFSET 0
        )
        ORDER BY md5(extract(epoch FROM m.created_at) || text) LIMIT %(others)s
    """
    return bulk.read(others, params, _SCHEMA)
