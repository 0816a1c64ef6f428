"""A shape for a town, a region or a country of the gazetteer, to draw on the map."""

from functools import lru_cache

import numpy as np
import polars as pl
import shapely
from numpy.typing import NDArray

from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.sphere import circle

_LEAST_TOWN_KM = 5


def outline(place_id: int, gazetteer: Gazetteer, land: shapely.Geometry) -> shapely.MultiPolygon:
    """Return the place's rough shape. `land` has a polygon for each part of each country.

    A town is a circle. A country is the polygons in which it has most of the towns. A region is
    the part of its country that is nearer to its towns than to any others.
    """
    place = gazetteer.places.row(place_id, named=True)
    if place["radius_km"] is not None:
        shape = circle(place["lon"], place["lat"], max(place["radius_km"], _LEAST_TOWN_KM))
    else:
        shape = _country(place["country"], gazetteer, land)
        if place["region"] is not None:
            regions, cells = _cells(place["country"], gazetteer, land)
            own = shapely.make_valid(cells[regions.eq_missing(place_id).to_numpy()])
            shape = shape.intersection(shapely.union_all(own))
    parts = [part for part in shapely.get_parts(shape) if part.area]
    return shapely.MultiPolygon(parts or [circle(place["lon"], place["lat"], _LEAST_TOWN_KM)])


@lru_cache(maxsize=64)
def _country(country: int, gazetteer: Gazetteer, land: shapely.Geometry) -> shapely.Geometry:
    own = gazetteer.towns.filter(country=country)
    parts = shapely.make_valid(shapely.get_parts(land))
    towns = gazetteer.towns["lon", "lat"].to_numpy()
    touched, _ = shapely.STRtree(_points(own)).query(parts, "intersects")
    kept = []
    for part, ours in zip(*np.unique(touched, return_counts=True), strict=True):
        corners = shapely.bounds(parts[part]).reshape(2, 2)
        in_box = towns[((corners[0] <= towns) & (towns <= corners[1])).all(axis=1)]
        if 2 * ours > shapely.intersects_xy(parts[part], in_box).sum():
            kept.append(parts[part])
    return shapely.union_all(kept or [_points(own, together=True).convex_hull.buffer(0.05)])


@lru_cache(maxsize=8)
def _cells(
    country: int, gazetteer: Gazetteer, land: shapely.Geometry
) -> tuple[pl.Series, NDArray[np.object_]]:
    """Return the region of each of a country's towns, and the land that is nearest to that town."""
    shape = _country(country, gazetteer, land)
    towns = gazetteer.towns.filter(country=country).unique(["lon", "lat"])
    if len(towns) < 2:
        return towns["region"], np.array([shape] * len(towns))
    cells = shapely.voronoi_polygons(_points(towns, together=True), extend_to=shape, ordered=True)
    return towns["region"], shapely.get_parts(cells)


def _points(towns: pl.DataFrame, *, together: bool = False) -> shapely.Geometry:
    return (shapely.multipoints if together else shapely.points)(towns["lon", "lat"].to_numpy())
