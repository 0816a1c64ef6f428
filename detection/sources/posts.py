"""A plain file of posts."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

import polars as pl

from detection.sources import cells, tables
from detection.sources.columns import Columns
from detection.sources.files import InputFile
from detection.sources.problems import about, flag
from detection.sources.times import TimeReader

COLUMNS = Columns(
    required=("created_at", "text"),
    optional=("id", "author", "lon", "lat", "place", "lang", "is_retweet", "time"),
    other_names={
        "created_at": ("timestamp", "datetime", "posted_at", "created", "date", "time"),
        "text": ("full_text", "tweet_text", "tweet", "content", "message", "body"),
        "id": ("id_str", "post_id", "tweet_id", "status_id"),
        "author": ("author_id", "user_id", "user", "username", "screen_name", "handle"),
        "lon": ("lng", "long", "longitude"),
        "lat": ("latitude",),
        "place": ("place_name", "place_full_name"),
        "lang": ("language",),
    },
)
# An earlier or later time is a slip, such as a missing one saved as 1970.
EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)
MAX_AHEAD = timedelta(days=1)


def read_posts(file: InputFile, *, now: datetime) -> Iterator[pl.DataFrame]:
    """Yield batches of `COLUMNS`, typed, with the file's `id` as `external_id`."""
    times = TimeReader(file, "created_at")
    for batch in tables.read_batches(file, COLUMNS):
        known = (cells.known(pl.col(name)).alias(name) for name in COLUMNS.optional)
        yield _typed(times.read(_with_time_of_day(batch)).with_columns(known).drop("time"), now)


def _with_time_of_day(batch: pl.DataFrame) -> pl.DataFrame:
    """Join a column of dates to a separate one of times."""
    date, time = pl.col("created_at"), pl.col("time")
    is_split = time.str.contains(r"^[0-9]{1,2}:[0-9]{2}") & ~date.str.contains(":", literal=True)
    return batch.with_columns(pl.when(is_split).then(date + " " + time).otherwise(date))


def _typed(batch: pl.DataFrame, now: datetime) -> pl.DataFrame:
    x, y, created_at = pl.col("x"), pl.col("y"), pl.col("created_at")
    batch = flag(
        batch.with_columns(x=cells.number(pl.col("lon")), y=cells.number(pl.col("lat"))),
        (created_at < EARLIEST, f"created_at is before {EARLIEST.year}"),
        (created_at > now + MAX_AHEAD, "created_at is in the future"),
        (pl.col("text").is_null(), "no text"),
        _out_of_range("lon", x, 180),
        _out_of_range("lat", y, 90),
        (x.is_null() != y.is_null(), "only one of lon and lat"),
    )
    # Exports write a missing location as 0, 0, which is open sea.
    is_located = (x != 0) | (y != 0)
    is_retweet = cells.truth(pl.col("is_retweet")).fill_null(False)
    return (
        batch.with_columns(
            id=cells.unguarded(pl.col("id")),
            lon=pl.when(is_located).then(x),
            lat=pl.when(is_located).then(y),
            is_retweet=is_retweet | pl.col("text").str.contains(r"^'?RT @\w"),
        )
        .drop("x", "y")
        .rename({"id": "external_id"})
    )


def _out_of_range(column: str, value: pl.Expr, limit: int) -> tuple[pl.Expr, pl.Expr]:
    is_bad = pl.col(column).is_not_null() & (value.is_null() | (value.abs() > limit))
    return is_bad, about(column, f"is not a number from -{limit} to {limit}")
