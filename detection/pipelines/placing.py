"""Giving posts their places."""

from collections.abc import Callable
from functools import cache

import polars as pl

from detection.core.geo import placer
from detection.pipelines import region

Placer = Callable[[pl.DataFrame], pl.DataFrame]


def load_placer() -> Placer:
    """Return a function that settles `lon`, `lat`, `place`, `precision` and `placed_by`.

    It makes no query, and opens the gazetteer only when a post needs it.
    """
    stored = region.Stored.load()
    geotagger = cache(lambda: stored.scope().geotagger)
    return lambda posts: placer.place(posts, geotagger)
