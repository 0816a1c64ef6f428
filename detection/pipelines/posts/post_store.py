"""The posts table, batch by batch."""

from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime

import polars as pl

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
    """Return n, where one in n of so many posts are about so many.

    Ids are hashes, so those that n divides are a fair sample.
    """
    return max(round(posts / about), 1)


def sample_texts(first: date, last: date, about: int) -> pl.Series:
    """Return the texts of about so many of these days' posts, the same ones every time."""
    days = Day.objects.filter(day__range=(first, last))
    one_in = sampling(days.coverage()["posts"], about)
    start, stop = span(first, last)
    return bulk.read(
        """
        SELECT text FROM detection_post
        WHERE created_at >= %(start)s AND created_at < %(stop)s
            AND mod(id, %(one_in)s) = 0 AND NOT is_retweet
        """,
        {"start": start, "stop": stop, "one_in": one_in},
        {"text": pl.String},
    )["text"]
