"""The features of a boundary file to areas: in degrees, valid, and each with a name of its own."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import shapely
from numpy.typing import NDArray

from detection.core.areas.area_names import unused_name
from detection.core.errors import UserError, printable
from detection.core.geo import spelling
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.sphere import KM_PER_DEGREE

Shapes = NDArray[np.object_]
Fields = Mapping[str, Sequence[str | None]]

MAX_NAME_CHARACTERS = 200
_NAME_LIKE = r"(?i)name|nm$|nom|naam|nazwa|navn|اسم|^adm\d_en$|label|title"
# Features of one name that are this close are parts of one district, such as its islands.
_PARTS_DEGREES = 0.3
# An area is a part of a town that is this many times its size.
_TOWN_RATIO = 4


@dataclass(frozen=True)
class Mended:
    shapes: Shapes  # MultiPolygons, empty where a feature has no area.
    count: int


def in_degrees(shapes: Shapes, crs: str | None) -> Shapes:
    """Return the shapes in WGS 84. Without a `crs`, they must be in degrees already."""
    if crs:
        # Imported here, as few commands need it.
        import pyproj

        try:
            move = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True).transform
        except pyproj.exceptions.ProjError as error:
            raise UserError(
                printable(f'the projection "{crs[:40]}" is not known; {_HINT}')
            ) from error
        # No map lies within a few hundred metres of its projection's origin.
        x, y = np.abs(shapely.get_coordinates(shapes)).T
        if pyproj.CRS(crs).is_projected and len(x) and x.max() <= 360 and y.max() <= 90.001:
            raise UserError(
                "its projection is in metres or feet, but its coordinates look like degrees; "
                "if they are, say so with --crs EPSG:4326"
            )
        shapes = shapely.transform(shapes, move, interleaved=False)
    lon, lat = shapely.get_coordinates(shapes).T
    # Maps of the Pacific run from 0 to 360.
    if not ((np.abs(lon) <= 360) & (np.abs(lat) <= 90.001)).all():
        raise UserError(f"its coordinates are not longitudes and latitudes; {_HINT}")
    return shapes


_HINT = "name its projection with --crs EPSG:27700"


def mend(shapes: Shapes) -> Mended:
    """Make each shape a valid MultiPolygon, cut at the 180th meridian."""
    shapes = np.where(shapely.is_missing(shapes), shapely.MultiPolygon(), shapes)
    is_invalid = ~shapely.is_valid(shapes)
    west, _, east, _ = shapely.bounds(shapes).T
    for row in np.flatnonzero((east - west > 180) | (east > 180) | (west < -180)):
        shapes[row] = _cut_at_date_line(shapes[row])
    shapes[is_invalid] = _valid(shapes[is_invalid])
    return Mended(np.array([_polygons(shape) for shape in shapes]), int(is_invalid.sum()))


def _valid(shapes: Shapes) -> Shapes:
    return np.asarray(shapely.make_valid(shapes, method="structure", keep_collapsed=False))


def _polygons(shape: shapely.Geometry) -> shapely.MultiPolygon:
    parts = shapely.get_parts(shapely.get_parts(shape))
    parts = parts[shapely.area(parts) > 0]
    if shape.geom_type == "GeometryCollection":
        parts = shapely.get_parts(shapely.union_all(parts))
    return shapely.MultiPolygon(list(parts))


def _cut_at_date_line(shape: shapely.Geometry) -> shapely.Geometry:
    """An edge over 180 degrees long goes the other way round, unless it is the map's own edge."""
    pieces = []
    for part in shapely.get_parts(shape):
        steps = np.abs(np.diff(shapely.get_coordinates(part)[:, 0]))
        if ((steps > 180) & (steps < 359.99)).any():
            part = shapely.transform(part, lambda xy: np.column_stack([xy[:, 0] % 360, xy[:, 1]]))
        for shift in (-360, 0, 360):
            moved = shapely.transform(
                _valid(np.array([part]))[0], lambda xy, s=shift: xy + np.array([s, 0])
            )
            pieces.append(moved.intersection(shapely.box(-180, -90, 180, 90)))
    return shapely.union_all(pieces)


def name_field(fields: Fields, wanted: str | None) -> str | None:
    """Return the field that the user named, in any letter case, or else the likeliest.

    That is one called something like "name" before one of words, and that before one of codes.
    Among equals it is the one that tells most features apart.
    """
    if wanted:
        spelt = [field for field in fields if field.casefold() == wanted.strip().casefold()]
        if not spelt:
            known = ", ".join(fields)[:300] or "none"
            raise UserError(printable(f'no field "{wanted}"; its fields are: {known}'))
        return wanted if wanted in spelt else spelt[0]

    def merit(field: str) -> tuple[bool, bool, bool, int]:
        values = [value for value in fields[field] if value]
        distinct = set(values)
        is_telling = 2 * len(distinct) > len(fields[field])
        wordy = sum(not re.search("[0-9]", value) for value in values)
        is_named = bool(re.search(_NAME_LIKE, field))
        return is_telling, is_named, 2 * wordy > len(values), len(distinct)

    return max((field for field in fields if any(fields[field])), key=merit, default=None)


def named(
    shapes: Shapes, names: Sequence[str | None], taken: Sequence[str]
) -> dict[str, shapely.MultiPolygon]:
    """Join neighbours of one name. Distant namesakes are numbered, as are nameless features."""
    groups: dict[str, list[shapely.MultiPolygon]] = {}
    for number, (shape, name) in enumerate(zip(shapes, names, strict=True), 1):
        if not shape.is_empty:
            groups.setdefault((name or f"Area {number}")[:MAX_NAME_CHARACTERS], []).append(shape)
    areas: dict[str, shapely.MultiPolygon] = {}
    reserved = {*taken, *groups}
    for name, members in groups.items():
        for index, shape in enumerate(_joined(np.array(members))):
            own = name if index == 0 and name not in taken else unused_name(name, reserved)
            reserved.add(own)
            areas[own] = shape
    return areas


def _joined(shapes: Shapes) -> list[shapely.MultiPolygon]:
    if len(shapes) == 1:
        return list(shapes)
    boxes = shapely.buffer(shapely.envelope(shapes), _PARTS_DEGREES / 2, join_style="mitre")
    blobs = shapely.STRtree(shapely.get_parts(shapely.union_all(boxes)))
    blob = blobs.nearest(shapely.centroid(boxes))
    return [_polygons(shapely.union_all(shapes[blob == each])) for each in dict.fromkeys(blob)]


def parts_of_towns(areas: Mapping[str, shapely.Geometry], gazetteer: Gazetteer) -> set[str]:
    """Return the areas near the centre of a much larger town, unless they bear its name.

    A post that is placed only in "London" says nothing of Westminster.
    """
    names, shapes = list(areas), np.array(list(areas.values()))
    towns = gazetteer.towns.filter(pl.col("town") == pl.col("id"))
    radius_km = towns["radius_km"].to_numpy()
    # Networks put a town's tag on the centre of its box, a little way from the gazetteer's point.
    reach = np.maximum(radius_km / 3, 2) / KM_PER_DEGREE
    lon, lat = towns["lon", "lat"].to_numpy().T
    squeeze = np.cos(np.radians(lat))
    west, south, east, north = shapely.total_bounds(shapes)
    rows = np.flatnonzero(
        (lon > west - 1) & (lon < east + 1) & (lat > south - 1) & (lat < north + 1)
    )
    across = reach / squeeze
    centres = shapely.box(
        *(side[rows] for side in (lon - across, lat - reach, lon + across, lat + reach))
    )
    found, area = shapely.STRtree(shapes).query(centres, "intersects")
    town = rows[found]
    area_km2 = shapely.area(shapes)[area] * KM_PER_DEGREE**2 * squeeze[town]
    is_small = _TOWN_RATIO * area_km2 < np.pi * radius_km[town] ** 2
    keys = spelling.keys(pl.Series(names))
    namesakes = set(gazetteer.meanings(keys).select("key", "id").iter_rows())
    return {
        names[each]
        for each, town_id in zip(area[is_small].tolist(), towns["id"][town[is_small]], strict=True)
        if (keys[each], town_id) not in namesakes
    }
