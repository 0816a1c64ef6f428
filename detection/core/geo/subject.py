"""Where a set of posts was sent from, and the other place that they are about."""

from dataclasses import dataclass

import polars as pl

from detection.core.geo.geotag import Geotagger
from detection.core.geo.precision import PlacedBy, Precision
from detection.core.geo.relations import is_within, km_between

_LEVELS = ("town", "region", "country")
_SAME_PLACE_KM = 40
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


def elsewhere(sent: pl.DataFrame, geotagger: Geotagger) -> Majority | None:
    """Return the place that most of these `senders` name when they name one far from themselves.

    At least three of them, and a tenth, must name it, and most must not be from there.
    """
    named = geotagger.named_in_texts(sent["text"])
    origins = geotagger.gazetteer.describe(sent["place_id"][named["row"]])
    pairs = named.hstack(origins.select(pl.all().name.suffix("_2")))
    are_towns = pl.col("town").is_not_null() & pl.col("town_2").is_not_null()
    is_near = are_towns & (km_between("", "_2") < _SAME_PLACE_KM)
    far = pairs.drop_nulls("id_2").filter(~(is_near | is_within("", "_2") | is_within("_2", "")))
    # A county is a region of its own, though it lies in England.
    region = pl.when(pl.col("precision") == Precision.REGION.value).then("id").otherwise("region")
    found = majority(far.with_columns(region=region))
    if found is None or found.posts < enough_of(len(sent)):
        return None
    sent_from_it = sent.filter(pl.any_horizontal(pl.col(_LEVELS) == found.place_id))
    return found if 2 * len(sent_from_it) <= len(sent) else None
