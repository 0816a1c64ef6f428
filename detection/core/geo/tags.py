"""How precise a place tag is. A region's or a country's centre is not a spot on the ground."""

import polars as pl

from detection.core.geo import spelling
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.precision import Precision
from detection.core.geo.relations import km_between

_NAMESAKE_KM = 25
_COUNTRY_KM = 150
_COMPASS = r"^(?:(?:north|south) ?(?:east|west)?|east|west|central)(?:ern)?(?: region| province)?$"


def precision(tags: pl.DataFrame, world: Gazetteer) -> pl.Series:
    """Return the `Precision` of each `place` at its `lon` and `lat`.

    A place is wide if it is named for a country or region that it lies in or near, or for a
    compass point ("South West"), unless a town of that name is close by: "New York" in Manhattan
    is the city, and "New York" 300 km upstate is the state. A name that is not known is taken
    for a venue or a district.

    A `precision` that the source states is kept, except that its "city" may be a neighbourhood.
    """
    keys = ["place", "lon", "lat"]
    rounded = tags.select("place", pl.col("lon", "lat").round(1))
    spots = rounded.unique()
    spots = spots.with_columns(spelling.keys(spots["place"].str.replace(r"(?s),.*", "")))
    meanings = world.meanings(spots["key"])
    pairs = spots.join(meanings, on="key", suffix="_2").with_columns(km=km_between("", "_2"))
    is_town = pl.col("town").is_not_null()
    towns = pairs.filter(is_town, pl.col("km") <= _NAMESAKE_KM).sort("km")
    wide = pairs.filter(~is_town).join(towns, on=keys, how="anti")
    compass = spots.filter(pl.col("key").str.contains(_COMPASS))
    verdicts = pl.concat(
        [
            towns.select(*keys, "precision"),
            wide.filter(_is_in_country(wide, world)).sort("precision").select(*keys, "precision"),
            compass.select(*keys, precision=pl.lit(Precision.REGION.value)),
            pairs.filter(is_town, pl.col("km") <= _COUNTRY_KM).select(*keys, "precision"),
        ]
    ).unique(keys, keep="first")
    judged = rounded.join(verdicts, on=keys, how="left", maintain_order="left")
    found, stated, least = (
        pl.col("precision"),
        pl.lit(tags["precision"]),
        Precision.NEIGHBOURHOOD.value,
    )
    return judged.select(
        pl.coalesce(pl.when(found == least).then(found), stated, found, pl.lit(least))
    ).to_series()


def _is_in_country(pairs: pl.DataFrame, world: Gazetteer) -> pl.Series:
    """Return whether each point is in or near its `country`."""
    if pairs.is_empty():
        return pl.Series(dtype=pl.Boolean)
    is_in = world.nearest(pairs["lon"], pairs["lat"])["country"].eq_missing(pairs["country"])
    doubtful = (~is_in).arg_true()
    is_near = [
        country in world.within(lon, lat, _COUNTRY_KM)["country"]
        for lon, lat, country in pairs[doubtful].select("lon", "lat", "country").iter_rows()
    ]
    return is_in.scatter(doubtful, pl.Series(is_near, dtype=pl.Boolean))
