"""How precisely a post is located. A region's or a country's centre is not a place."""

import re
from enum import StrEnum
from functools import cache, lru_cache

import polars as pl

from detection.core import gazetteer, shipped


class Precision(StrEnum):
    POINT = "point"  # Coordinates with no place name.
    PLACE = "place"  # Coordinates with the name of a town, a district or a venue.
    REGION = "region"
    COUNTRY = "country"


class PlacedBy(StrEnum):
    """Where a post's coordinates came from."""

    GPS = "gps"
    PHOTO = "photo"
    TAG = "tag"
    TEXT = "text"
    PROFILE = "profile"


LOCAL = [Precision.POINT.value, Precision.PLACE.value]

_NAMESAKE_KM = 25
_COUNTRY_KM = 150
_COMPASS = r"^(?:(?:north|south) ?(?:east|west)?|east|west|central)(?:ern)?(?: region| province)?$"


def precision(posts: pl.DataFrame) -> pl.Series:
    """Return each post's `Precision` from `lon`, `lat` and `place`; null without coordinates.

    A place is wide if it is named for a country, for a region of the country that it lies in,
    or for a compass point ("South West"), unless a town of that name is close by: "New York"
    in Manhattan is the city, and "New York" 300 km upstate is the state.
    """
    keys = ["place", "lon", "lat"]
    located = posts.select("place", pl.col("lon", "lat").round(1))
    names = located.select(pl.col("place").unique()).with_columns(name=_fold(pl.col("place")))
    suspect = pl.col("name").is_in(_regions().keys()) | pl.col("name").str.contains(_COMPASS)
    spots = located.join(names.filter(suspect), on="place").drop_nulls().unique()
    wide = [_wide_precision(*spot) for spot in spots.select("name", "lon", "lat").iter_rows()]
    verdicts = spots.with_columns(wide=pl.Series(wide, dtype=pl.String))
    local = (
        pl.when(pl.col("place").is_null())
        .then(pl.lit(Precision.POINT.value))
        .otherwise(pl.lit(Precision.PLACE.value))
    )
    return (
        located.join(verdicts, on=keys, how="left", maintain_order="left")
        .select(precision=pl.when(pl.col("lon").is_not_null()).then(pl.coalesce("wide", local)))
        .to_series()
    )


def _fold(place: pl.Expr) -> pl.Expr:
    """Return the name before any comma ("Wales, United Kingdom"), without case or accents."""
    return (
        place.str.replace(r"(?s),.*", "")
        .str.normalize("NFKD")
        .str.to_lowercase()
        .str.replace_all(r"\p{M}", "")
        .str.replace_all("&", " and ", literal=True)
        .str.replace_all(r"[\W_]+", " ")
        .str.strip_chars()
    )


@cache
def _regions() -> dict[str, list[tuple[str, str]]]:
    """Map a folded name to the precision and country of each region or country that has it."""
    regions: dict[str, list[tuple[str, str]]] = {}
    table = pl.read_csv(shipped.REGIONS).select(_fold(pl.col("name")), "precision", "country")
    for name, kind, country in table.iter_rows():
        regions.setdefault(name, []).append((kind, country))
    return regions


@lru_cache(maxsize=100_000)
def _wide_precision(name: str, lon: float, lat: float) -> str | None:
    nearby = gazetteer.world().around(lon, lat, _COUNTRY_KM)
    close = [near.town for near in nearby if near.distance_km <= _NAMESAKE_KM]
    town_names = [known for town in close for known in (town.name, *town.other_names)]
    if name in pl.select(_fold(pl.lit(pl.Series(town_names, dtype=pl.String)))).to_series():
        return None
    if re.match(_COMPASS, name):
        return Precision.REGION.value
    countries = {near.town.country for near in nearby}
    return min((kind for kind, country in _regions()[name] if country in countries), default=None)
