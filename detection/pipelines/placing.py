"""Giving new posts their places."""

from collections.abc import Callable

import polars as pl

from detection.core import places

Placer = Callable[[pl.DataFrame], pl.DataFrame]


def load_placer() -> Placer:
    """Return a function that settles `lon`, `lat`, `place`, `precision` and `placed_by`."""
    return lambda posts: posts.with_columns(
        places.precision(posts), placed_by=pl.lit(None, pl.String)
    )
