"""Names for areas, from the gazetteer."""

from collections.abc import Container, Sequence
from itertools import count
from typing import NamedTuple

import polars as pl
import shapely

from detection.core.geo.gazetteer import Gazetteer

# Posts tagged with a city sit on the centre of its box, which is rarely the gazetteer's point.
_REACH_DEGREES = 0.05
_NEAR_KM = 60


class _Namesake(NamedTuple):
    name: str
    town: int
    iso: str


def name_areas(
    shapes: Sequence[shapely.MultiPolygon], gazetteer: Gazetteer
) -> dict[str, shapely.MultiPolygon]:
    """Name each shape for its most populous town. Shapes that get one town become one area.

    Earlier shapes get the plain names. A later town of the same name gains its country
    ("Birmingham, US") or else a number.
    """
    parts: dict[_Namesake, list[shapely.MultiPolygon]] = {}
    for shape in shapes:
        parts.setdefault(_namesake(shape, gazetteer), []).append(shape)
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


def _namesake(shape: shapely.Geometry, gazetteer: Gazetteer) -> _Namesake:
    reach = shape.buffer(_REACH_DEGREES)
    west, south, east, north = reach.bounds
    boxed = gazetteer.towns.filter(
        pl.col("lon").is_between(west, east), pl.col("lat").is_between(south, north)
    )
    inside = boxed.filter(shapely.intersects_xy(reach, boxed["lon", "lat"].to_numpy()))
    if len(inside):
        return _Namesake(*inside.sort("population", "id").select("name", "id", "iso").row(-1))
    centre = shape.point_on_surface()
    name, town, iso, km = gazetteer.nearest(centre.x, centre.y)["name", "id", "iso", "km"].row(0)
    if km <= _NEAR_KM:
        return _Namesake(f"Near {name}", town, iso)
    lat, lon = (
        f"{abs(centre.y):.1f}°{'NS'[centre.y < 0]}",
        f"{abs(centre.x):.1f}°{'EW'[centre.x < 0]}",
    )
    return _Namesake(f"{lat} {lon}", town, iso)
