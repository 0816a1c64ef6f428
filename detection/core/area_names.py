"""Names for areas, from the gazetteer."""

from collections.abc import Sequence
from itertools import count

import numpy as np
import shapely

from detection.core.gazetteer import Gazetteer, Town

# Posts tagged with a city sit on the centre of its box, which is rarely the gazetteer's point.
_REACH_DEGREES = 0.05
_NEAR_KM = 60


def name_areas(
    shapes: Sequence[shapely.MultiPolygon], gazetteer: Gazetteer
) -> dict[str, shapely.MultiPolygon]:
    """Name each shape for its most populous town. Shapes that get one town become one area.

    Earlier shapes get the plain names. A later town of the same name gains its country
    ("Birmingham, US") or else a number.
    """
    parts: dict[tuple[str, Town], list[shapely.MultiPolygon]] = {}
    for shape in shapes:
        parts.setdefault(_name(shape, gazetteer), []).append(shape)
    areas: dict[str, shapely.MultiPolygon] = {}
    first_country: dict[str, str] = {}
    for (plain, town), members in parts.items():
        abroad = first_country.setdefault(plain, town.country) != town.country
        stem = f"{plain}, {town.country}" if abroad else plain
        options = (stem if n == 1 else f"{stem} {n}" for n in count(1))
        name = next(option for option in options if option not in areas)
        areas[name] = shapely.multipolygons(shapely.get_parts(shapely.union_all(members)))
    return areas


def _name(shape: shapely.Geometry, gazetteer: Gazetteer) -> tuple[str, Town]:
    reach = shape.buffer(_REACH_DEGREES)
    inside = np.flatnonzero(shapely.intersects_xy(reach, gazetteer.lon, gazetteer.lat))
    if len(inside):
        town = max((gazetteer.towns[i] for i in inside), key=lambda town: town.population)
        return town.name, town
    centre = shape.point_on_surface()
    nearest = gazetteer.around(centre.x, centre.y, 0)[0]
    if nearest.distance_km <= _NEAR_KM:
        return f"Near {nearest.town.name}", nearest.town
    north, east = "NS"[centre.y < 0], "EW"[centre.x < 0]
    return f"{abs(centre.y):.1f}°{north} {abs(centre.x):.1f}°{east}", nearest.town
