"""A shape for a town, a region or a country of the gazetteer, to draw on the map."""

import numpy as np
import polars as pl
import shapely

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
            towns = gazetteer.towns.filter(country=place["country"]).unique(["lon", "lat"])
            shape = shape.intersection(_nearest_land(towns, place_id, shape))
    parts = [part for part in shapely.get_parts(shape) if part.area]
    return shapely.MultiPolygon(parts or [circle(place["lon"], place["lat"], _LEAST_TOWN_KM)])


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


def _nearest_land(towns: pl.DataFrame, region: int, country: shapely.Geometry) -> shapely.Geometry:
    if len(towns) < 2:
        return country
    points = _points(towns, together=True)
    cells = shapely.get_parts(shapely.voronoi_polygons(points, extend_to=country, ordered=True))
    return shapely.union_all(
        shapely.make_valid(cells[towns["region"].eq_missing(region).to_numpy()])
    )


def _points(towns: pl.DataFrame, *, together: bool = False) -> shapely.Geometry:
    return (shapely.multipoints if together else shapely.points)(towns["lon", "lat"].to_numpy())
