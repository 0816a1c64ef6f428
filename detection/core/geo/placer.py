"""Giving each post of a batch its place, from the best evidence that it has."""

from collections.abc import Callable

import polars as pl

from detection.core.geo import tags
from detection.core.geo.geotag import Geotagger
from detection.core.geo.precision import FINENESS, LOCAL, PlacedBy, Precision

PLACE_COLUMNS = ["lon", "lat", "place", "precision", "placed_by"]
_EVIDENCE = {
    **dict.fromkeys(("lon", "lat", "photo_lon", "photo_lat"), pl.Float64()),
    **dict.fromkeys(("place", "precision", "placed_by", "profile_location"), pl.String()),
}


def place(posts: pl.DataFrame, geotagger: Callable[[], Geotagger]) -> pl.DataFrame:
    """Settle `PLACE_COLUMNS`. Only `text` need be there, and bare points need no geotagger.

    The order is the post's own coordinates, a photo's, a tag's name, then the text and profile.
    """
    posts = located(with_evidence(posts), geotagger)
    rows = posts["lon"].is_null().arg_true()
    if rows.is_empty():
        return posts
    found = _from_words(
        posts.select("text", "place", "precision", "profile_location")[rows], geotagger()
    )
    return posts.with_columns(
        posts[name].clone().scatter(rows, found[name]) for name in PLACE_COLUMNS
    )


def with_evidence(posts: pl.DataFrame) -> pl.DataFrame:
    """Add, as nulls, the columns about place that the batch lacks."""
    return posts.with_columns(
        (pl.col(name) if name in posts else pl.lit(None)).cast(kind).alias(name)
        for name, kind in _EVIDENCE.items()
    )


def located(posts: pl.DataFrame, geotagger: Callable[[], Geotagger]) -> pl.DataFrame:
    """Settle the posts that come with coordinates."""
    precision, has_point = pl.col("precision"), pl.col("lon").is_not_null()
    is_tagged = has_point & pl.col("place").is_not_null()
    is_open = precision.is_null() | (precision == Precision.CITY.value)
    rows = posts.select((is_tagged & is_open).arg_true()).to_series()
    if len(rows):
        tagged = posts.select("place", "lon", "lat", "precision")[rows]
        judged = tags.precision(tagged, geotagger().gazetteer.shipped)
        posts = posts.with_columns(posts["precision"].clone().scatter(rows, judged))
    is_local = precision.is_null() | precision.is_in(LOCAL)
    is_gps = pl.col("placed_by").eq_missing(PlacedBy.GPS.value)
    point, tag, gps = (pl.lit(each.value) for each in (Precision.POINT, PlacedBy.TAG, PlacedBy.GPS))
    posts = posts.with_columns(
        precision=pl.when(has_point & is_local & (is_gps | precision.is_null()))
        .then(point)
        .otherwise(precision),
        placed_by=pl.when(has_point).then(
            pl.when(is_gps & ~is_local)
            .then(tag)
            .otherwise(pl.coalesce("placed_by", pl.when(is_tagged).then(tag).otherwise(gps)))
        ),
    )
    by_photo = pl.col("photo_lon").is_not_null() & ~(has_point & is_local)
    photo = {
        "lon": pl.col("photo_lon"),
        "lat": pl.col("photo_lat"),
        "precision": point,
        "placed_by": pl.lit(PlacedBy.PHOTO.value),
    }
    return posts.with_columns(
        pl.when(by_photo).then(value).otherwise(name).alias(name) for name, value in photo.items()
    )


def _from_words(posts: pl.DataFrame, geotagger: Geotagger) -> pl.DataFrame:
    """Return `PLACE_COLUMNS` from a tag's name, the text and the profile.

    The text beats the profile if it is a check-in, or is in the profile's country and no coarser:
    someone in Leeds who writes of Wuhan is still in Leeds. Either beats a wider tag that holds it.
    """
    tag, profile = (geotagger.in_fields(posts[name]) for name in ("place", "profile_location"))
    text = geotagger.in_texts(posts["text"], tag["country"].fill_null(profile["country"]))
    guess = _better(
        _as_placed(text, PlacedBy.TEXT),
        _as_placed(profile, PlacedBy.PROFILE),
        pl.col("is_pinned") | (_same("country") & (pl.col("fineness") >= pl.col("fineness_2"))),
    )
    tagged = _as_placed(_no_finer_than(tag, posts["precision"], geotagger), PlacedBy.TAG)
    is_finer = (pl.col("fineness_2") < FINENESS["city"]) & (
        pl.col("fineness") > pl.col("fineness_2")
    )
    is_held = _same("country") & (pl.col("region_2").is_null() | _same("region"))
    chosen = _better(guess, tagged, is_finer & is_held)
    keeps_name = pl.col("placed_by").is_null() | (pl.col("placed_by") == PlacedBy.TAG.value)
    return chosen.with_columns(place=pl.when(keeps_name).then(posts["place"]).otherwise("name"))


def _no_finer_than(found: pl.DataFrame, stated: pl.Series, geotagger: Geotagger) -> pl.DataFrame:
    """A tag that its source calls a region is no town: "New York, USA" is then the state."""
    ids = found.with_columns(stated=stated).select(
        pl.when(pl.col("stated") == Precision.COUNTRY.value)
        .then("country")
        .when(pl.col("stated") == Precision.REGION.value, pl.col("town").is_not_null())
        .then(pl.coalesce("region", "country"))
        .otherwise("id")
    )
    return geotagger.gazetteer.describe(ids.to_series()).with_columns(found["is_pinned"])


def _as_placed(found: pl.DataFrame, how: PlacedBy) -> pl.DataFrame:
    return found.select(
        *("name", "lon", "lat", "precision", "region", "country", "is_pinned"),
        fineness=pl.col("precision").replace_strict(FINENESS, default=None),
        placed_by=pl.when(pl.col("id").is_not_null()).then(pl.lit(how.value)),
    )


def _better(first: pl.DataFrame, second: pl.DataFrame, first_wins: pl.Expr) -> pl.DataFrame:
    """Take the first where it wins or is alone. The second's columns end in `_2`."""
    both = first.hstack(second.select(pl.all().name.suffix("_2")))
    takes_first = pl.col("lon").is_not_null() & (pl.col("lon_2").is_null() | first_wins)
    return both.select(
        pl.when(takes_first).then(name).otherwise(f"{name}_2").alias(name) for name in first.columns
    )


def _same(column: str) -> pl.Expr:
    return pl.col(column) == pl.col(f"{column}_2")
