"""Where a set of posts was sent from, and which of them are witnesses."""

from dataclasses import dataclass

import polars as pl

from detection.core.geo.geotag import Geotagger
from detection.core.geo.precision import PlacedBy

_LEVELS = ("town", "region", "country")
MIN_WITNESSES = 3
_MIN_SHARE = 0.1


@dataclass(frozen=True)
class Majority:
    place_id: int
    posts: int


def majority(places: pl.DataFrame) -> Majority | None:
    """Return the smallest `town`, `region` or `country` that has over half of the `row`s."""
    for level in _LEVELS:
        tally = places.drop_nulls(level).group_by(level).agg(pl.col("row").n_unique())
        if len(tally):
            best = Majority(*tally.sort("row", level).row(-1))
            if 2 * best.posts > places["row"].n_unique():
                return best
    return None


def enough_of(posts: int) -> float:
    """Return how many of so many posts tie them to a place: a tenth, and at least three."""
    return max(MIN_WITNESSES, _MIN_SHARE * posts)


def witnesses(posts: pl.DataFrame) -> pl.DataFrame:
    """Return the located posts that may speak for all of these: three or more, or else none.

    A few senders are a sample of the rest, but a few texts that name a place only mention it.
    """
    located = posts.drop_nulls("lon")
    is_named = located["placed_by"].eq_missing(PlacedBy.TEXT.value)
    if is_named.sum() < _MIN_SHARE * len(posts):
        located = located.filter(~is_named)
    return located if len(located) >= MIN_WITNESSES else located.clear()


def senders(posts: pl.DataFrame, geotagger: Geotagger) -> pl.DataFrame:
    """Return the posts whose origin is known apart from their text, with `enclosing`'s columns."""
    known = posts.filter(pl.col("placed_by") != PlacedBy.TEXT.value)
    return geotagger.gazetteer.enclosing(known).with_row_index("row")
