"""The geometry of a briefing's maps, for a template to draw as SVG. They need no tiles."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import shapely

from detection.core.geo.precision import LOCAL
from detection.pipelines.places.place_areas import land, outline_of
from eventsite.dashboard.overview.area_map import area_spots
from eventsite.events.reports import Report

_LEAST_DEGREES = 20  # From south to north: enough for a coast or a border to be recognised.
_MARGIN = 1.3
_MARK_WIDTH = 19


@dataclass(frozen=True)
class Spot:
    point: shapely.Point
    outline: shapely.MultiPolygon | None = None  # Of a region or a country.

    @property
    def extent(self) -> shapely.Geometry:
        """Far islands are left out of it."""
        return max(self.outline.geoms, key=shapely.area) if self.outline else self.point


@dataclass(frozen=True)
class Map:
    width: int
    height: int
    land: str  # SVG paths.
    shaded: str
    marks: list[tuple[int, int, int]]  # Number, x and y.


def spots(leads: Sequence[Report]) -> list[Spot | None]:
    """Return where each happened or, if that is not known, its area's middle."""
    in_areas = area_spots({lead.event.area_id for lead in leads if not lead.place})

    def spot(lead: Report) -> Spot | None:
        if place := lead.place:
            outline = None if place.precision in LOCAL else outline_of(place.full_name)
            return Spot(shapely.Point(place.lon, place.lat), outline)
        area = in_areas.get(lead.event.area_id)
        return Spot(shapely.Point(area["point"][::-1])) if area else None

    return [spot(lead) for lead in leads]


def drawn(numbered: Mapping[int, Spot], width: int, height: int) -> Map:
    """Fit the spots into an equirectangular map whose scale is true at its middle."""
    shapes = [shape for spot in numbered.values() for shape in (spot.extent, spot.point)]
    west, south, east, north = shapely.total_bounds(shapes)
    middle = (west + east) / 2, (south + north) / 2
    narrowing = max(math.cos(math.radians(middle[1])), 0.3)
    needed = max(north - south, (east - west) * narrowing * height / width)
    scale = height / max(needed * _MARGIN, _LEAST_DEGREES)

    def projected(shape: shapely.Geometry) -> shapely.Geometry:
        factors, centre = (scale * narrowing, -scale), (width / 2, height / 2)
        return shapely.transform(shape, lambda points: (points - middle) * factors + centre)

    def path(shape: shapely.Geometry) -> str:
        parts = shapely.get_parts(shapely.get_parts(projected(shape)))
        shown = shapely.clip_by_rect(parts, -2, -2, width + 2, height + 2)
        simple = shapely.get_parts(shapely.simplify(shown, 0.5, preserve_topology=False))
        return "".join(
            "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in ring.coords[:-1]) + "Z"
            for ring in shapely.get_rings(simple[shapely.area(simple) > 1])
        )

    marks: list[tuple[int, int, int]] = []
    for number, spot in numbered.items():
        x, y = map(round, projected(spot.point).coords[0])
        while any(math.dist((x, y), mark[1:]) < _MARK_WIDTH for mark in marks):
            x += 1
        marks.append((number, x, y))
    outlines = dict.fromkeys(spot.outline for spot in numbered.values() if spot.outline)
    return Map(width, height, path(land()), "".join(map(path, outlines)), marks)
