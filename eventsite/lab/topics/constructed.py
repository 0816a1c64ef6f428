"""A stream of labelled events, shifted in time onto one another, among chatter."""

from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl

START = datetime(2020, 1, 6, tzinfo=UTC)
QUIET_DAYS = 2
EVENT_DAYS = 2


def construct(events: pl.DataFrame, chatter: pl.Series, seed: int) -> pl.DataFrame:
    """Return `created_at`, `text`, `truth` and `is_judged`, in order of time.

    Chatter is spread evenly over four days. Each event (`created_at`, `text`, `truth`) keeps its
    pace, with its median post at a random time in the middle of the last two, which are judged.
    Its posts outside those days are dropped.
    """
    rng, time = np.random.default_rng(seed), pl.col("created_at")
    opens, closes = START + timedelta(QUIET_DAYS), START + timedelta(QUIET_DAYS + EVENT_DAYS)
    names = events["truth"].drop_nulls().unique().sort()
    middles = [opens + timedelta(EVENT_DAYS * part) for part in rng.uniform(0.25, 0.75, len(names))]
    middle = pl.col("truth").replace_strict(names, middles)
    shifted = events.drop_nulls("truth").with_columns(time - time.median().over("truth") + middle)
    texts = pl.concat([chatter, events.filter(pl.col("truth").is_null())["text"]])
    seconds = pl.lit(pl.Series(rng.integers((closes - START).days * 86_400, size=len(texts))))
    background = pl.select(created_at=START + pl.duration(seconds=seconds), text=texts)
    shifted = shifted.filter(time.is_between(opens, closes, "left"))
    both = pl.concat([shifted, background], how="diagonal_relaxed")
    return both.sort("created_at", maintain_order=True).with_columns(is_judged=time >= opens)
