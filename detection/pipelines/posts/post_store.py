"""The posts table, batch by batch."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from typing import Any

import polars as pl
from django.db.models import QuerySet

from detection.models import Day, Post
from detection.models.day import span
from detection.pipelines.db import bulk
from detection.sources.tables.times import INSTANT

SCHEMA: bulk.Schema = {
    "created_at": INSTANT,
    "id": pl.Int64,
    "author": pl.Int64,
    "lon": pl.Float64,
    "lat": pl.Float64,
    "is_retweet": pl.Boolean,
    "precision": pl.String,
    "placed_by": pl.String,
    "external_id": pl.String,
    "place": pl.String,
    "lang": pl.String,
    "text": pl.String,
    "source_id": pl.Int16,
    "import_id": pl.Int32,
}
BATCH_POSTS = 100_000
_ORDER = ("created_at", "text", "lon", "lat", "id")
_GOLDEN = 2_654_435_769  # The fraction of the golden ratio, times 2 ** 32.


def schema_of(*columns: str) -> bulk.Schema:
    return {name: SCHEMA[name] for name in columns}


def add(posts: pl.DataFrame) -> None:
    """Store posts that are not stored yet. The caller holds the lock."""
    if len(posts):
        _add_partitions(posts["created_at"])
        bulk.write(Post, posts.select(SCHEMA.keys()))


def by_key(keys: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Return these columns of the stored posts with these `created_at` and `id`."""
    return bulk.read(
        f"""
        SELECT p.* FROM unnest(%(seconds)s::bigint[], %(ids)s::bigint[]) AS k (second, post_id),
        LATERAL (
            SELECT {", ".join(columns)} FROM detection_post
            WHERE (created_at, id) = (to_timestamp(second), post_id) LIMIT 1
        ) AS p
        """,
        {"seconds": bulk.array(keys["created_at"].dt.epoch("s")), "ids": bulk.array(keys["id"])},
        schema_of(*columns),
    )


def _add_partitions(times: pl.Series) -> None:
    """Create, then attach: unlike `PARTITION OF`, that does not stall readers."""
    existing = _partitions()
    months = times.dt.truncate("1mo").unique()
    for start, stop in zip(months, months.dt.offset_by("1mo"), strict=True):
        name = f"detection_post_{start:%Y_%m}"
        if name not in existing:
            bulk.execute(f"CREATE TABLE {name} (LIKE detection_post INCLUDING ALL)")
            bulk.execute(
                f"ALTER TABLE detection_post ATTACH PARTITION {name} "
                f"FOR VALUES FROM ('{start.isoformat()}') TO ('{stop.isoformat()}')"
            )


def _partitions() -> pl.Series:
    return bulk.read(
        "SELECT inhrelid::regclass FROM pg_inherits WHERE inhparent = 'detection_post'::regclass",
        {},
        {"name": pl.String},
    )["name"]


def remove_before(stop: datetime) -> None:
    """Remove all earlier posts. Dropping a whole month gives its disk space back at once."""
    for name in _partitions():
        if name < f"detection_post_{stop.astimezone(UTC):%Y_%m}":
            bulk.execute(f"DROP TABLE {name}")
    bulk.execute("DELETE FROM detection_post WHERE created_at < %(stop)s", {"stop": stop})


def spans(
    start: datetime | None = None, end: datetime | None = None
) -> Iterator[tuple[datetime, datetime]]:
    """Yield the first and last time of successive stretches of about `BATCH_POSTS` posts."""
    times = Post.objects.order_by("created_at").values_list("created_at", flat=True)
    times = times.filter(created_at__range=(start, end)) if start and end else times
    first = times.first()
    while first is not None:
        ahead = times.filter(created_at__gte=first)[BATCH_POSTS - 1 : BATCH_POSTS]
        last = next(iter(ahead), None) or times.last() or first
        yield first, last
        first = times.filter(created_at__gt=last).first()


def batches(columns: Sequence[str]) -> Iterator[pl.DataFrame]:
    """Yield these columns of every stored post, oldest first."""
    for first, last in spans():
        yield bulk.read(
            f"""
            SELECT {", ".join(columns)} FROM detection_post
            WHERE created_at BETWEEN %(first)s AND %(last)s ORDER BY created_at, id
            """,
            {"first": first, "last": last},
            schema_of(*columns),
        )


def sampling(posts: float, about: int) -> int:
    """Return n, where one in n of so many posts are about so many."""
    return max(round(posts / about), 1)


def read_among(
    keys: QuerySet[Any], days: tuple[datetime, datetime], columns: Sequence[str], one_in: int = 1
) -> pl.DataFrame:
    """Return one in n of the posts with these times and ids, in order of time, text and place.

    Ids decide nothing, since they may be keyed and so differ between installations. The k-th post
    in that order is taken if the fraction of k times the golden ratio is under 1 / n, which is even
    and falls in step with no bot. Texts are read only in the seconds that have such a post.
    """
    inner, params = keys.query.sql_with_params()
    names = list(dict.fromkeys([*columns, *_ORDER]))
    listed = ", ".join(names)
    post = f"""
        SELECT {listed} FROM detection_post WHERE (created_at, id) = (m.second, post_id)
            AND created_at >= %s AND created_at < %s LIMIT 1
    """
    query = f"SELECT p.* FROM ({inner}) AS m (second, post_id), LATERAL ({post}) AS p"
    if one_in > 1:
        is_taken = f"mod(k * {_GOLDEN}, {2**32}) < {2**32 // one_in}"
        query = f"""
            SELECT {listed} FROM (
                SELECT second, min(k) - 1 AS earlier, array_agg(post_id) AS ids FROM (
                    SELECT *, row_number() OVER (ORDER BY second) AS k
                    FROM ({inner}) AS keys (second, post_id)
                ) AS numbered GROUP BY second HAVING bool_or({is_taken})
            ) AS m, LATERAL (
                SELECT p.*, earlier + row_number() OVER (ORDER BY text COLLATE "C", lon, lat) AS k
                FROM unnest(ids) AS post_id, LATERAL ({post}) AS p
            ) AS tied WHERE {is_taken}
        """
    return bulk.read(query, [*params, *days], schema_of(*names)).sort(_ORDER).select(columns)


def sample_texts(first: date, last: date, about: int) -> pl.Series:
    """Return the texts of about so many of these days' posts, the same ones in any installation."""
    one_in = sampling(Day.objects.filter(day__range=(first, last)).coverage()["posts"], about)
    posts = Post.objects.on_days(first, last).filter(is_retweet=False)
    keys = posts.values_list("created_at", "id")
    return read_among(keys, span(first, last), ["text"], one_in)["text"]
