"""Names for areas, from the gazetteer."""

from collections.abc import Container, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import polars as pl
import shapely

from detection.core.areas.hulls import centres_of
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.sphere import to_xyz_km

# A town reaches past its built-up land: posts tagged with it sit on the centre of its box, which
# is rarely the gazetteer's point. The largest cities reach no farther than their built-up land.
_OUTSKIRTS_KM = 5
_MOST_REACH_KM = 25
_NEAR_KM = 60


class _Namesake(NamedTuple):
    name: str
    town: int
    iso: str


def name_areas(
    shapes: Sequence[shapely.MultiPolygon], cells: pl.DataFrame, gazetteer: Gazetteer
) -> dict[str, shapely.MultiPolygon]:
    """Name each shape for its chief town. Shapes that get one town become one area.

    The chief town has the greatest product of its people and the shape's posts that it reaches,
    from the grid `cells`. So a suburb gives way to its city, and a city at the shape's edge to one
    at its heart.

    Earlier shapes get the plain names. A later town of the same name gains its country
    ("Birmingham, US") or else a number.
    """
    parts: dict[_Namesake, list[shapely.MultiPolygon]] = {}
    centres = centres_of(cells)
    for shape in shapes:
        inside = cells.filter(shapely.intersects_xy(shape, centres))
        namesake = _chief_town(inside, gazetteer) or _nearest_town(shape, gazetteer)
        parts.setdefault(namesake, []).append(shape)
    areas: dict[str, shapely.MultiPolygon] = {}
    first_country: dict[str, str] = {}
    for (plain, _, iso), members in parts.items():
        abroad = first_country.setdefault(plain, iso) != iso
        stem = f"{plain}, {iso}" if abroad else plain
        name = unused_name(stem, areas)
        areas[name] = shapely.multipolygons(shapely.get_parts(shapely.union_all(members)))
    return areas


def unused_name(stem: str, taken: Container[str]) -> str:
    options = (stem if n == 1 else f"{stem} {n}" for n in count(1))
    return next(option for option in options if option not in taken)


def _chief_town(cells: pl.DataFrame, gazetteer: Gazetteer) -> _Namesake | None:
    centres, posts = centres_of(cells), cells["posts"].to_numpy()
    spots = to_xyz_km(*centres.T)
    span_km = float(np.linalg.norm(spots - spots[0], axis=1).max())
    towns = gazetteer.within(centres[0, 0], centres[0, 1], span_km + _MOST_REACH_KM)
    towns = towns.filter(pl.col("town") == pl.col("id"))
    reach_km = (towns["radius_km"] + _OUTSKIRTS_KM).clip(upper_bound=_MOST_REACH_KM)
    reached = [
        int(posts[np.linalg.norm(spots - town, axis=1) <= km].sum())
        for town, km in zip(to_xyz_km(towns["lon"], towns["lat"]), reach_km, strict=True)
    ]
    if not any(reached):
        return None
    ranked = towns.sort(pl.col("population") * pl.Series(reached), "id")
    return _Namesake(*ranked.select("name", "id", "iso").row(-1))


def _nearest_town(shape: shapely.Geometry, gazetteer: Gazetteer) -> _Namesake:
    centre = shape.point_on_surface()
    name, town, iso, km = gazetteer.nearest(centre.x, centre.y)["name", "id", "iso", "km"].row(0)
    if km <= _NEAR_KM:
        return _Namesake(f"Near {name}", town, iso)
    lat, lon = (
        f"{abs(centre.y):.1f}°{'NS'[centre.y < 0]}",
        f"{abs(centre.x):.1f}°{'EW'[centre.x < 0]}",
    )
    return _Namesake(f"{lat} {lon}", town, iso)
