"""Each hour's ranking of the stored topics."""

from collections.abc import Iterable

import polars as pl

from detection.core.topics.verdict import Features, hour_score
from detection.models import Event

FASTEST_GROWING = 20


def hourly_ranks(events: Iterable[Event]) -> pl.DataFrame:
    """Return `topic` (the event's id), `hour` (Unix time), `posts` and `rank`, from 1.

    A topic that was set aside ranks below all others.
    """
    rows = []
    for event in events:
        posts = max(event.post_count, 1)
        plausibility = 0 if event.set_aside else Features(**event.topic.features).plausibility
        a_post = hour_score(
            (event.voice_count or 0) / posts, event.expected_count / posts, plausibility
        )
        rows += [(event.id, hour, count, count * a_post) for hour, count in event.topic.hours]
    schema = {"topic": pl.Int64, "hour": pl.Int64, "posts": pl.Int64, "score": pl.Float64}
    hours = pl.DataFrame(rows, schema, orient="row").sort("topic", "hour")
    return hours.with_columns(rank=pl.col("score").rank("ordinal", descending=True).over("hour"))


def fastest_growing(hours: pl.DataFrame) -> pl.DataFrame:
    """Of rows of `topic`, `hour` (Unix time) and `posts`, return each hour's 20 that grew most."""
    hour, posts, growth = pl.col("hour"), pl.col("posts"), pl.col("growth")
    before = pl.when(hour.shift() == hour - 3600).then(posts.shift()).otherwise(0).over("topic")
    grown = hours.sort("topic", "hour").with_columns(growth=posts - before).filter(growth > 0)
    return grown.filter(growth.rank("ordinal", descending=True).over("hour") <= FASTEST_GROWING)
