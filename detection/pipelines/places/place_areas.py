"""Areas for a town, a region or a country, for events that lie in none of the counted areas."""

from functools import cache

import polars as pl
import shapely

from detection.core import shipped
from detection.core.geo import outlines, subject
from detection.models import Area
from detection.sources.gazetteer import world


def area_for_posts(posts: pl.DataFrame) -> Area | None:
    """Return the area of the smallest place that holds over half of the located posts.

    The frame needs `lon`, `lat` and `precision`. A post placed only in a country counts against
    each of its towns. If no country holds enough, there is no area.
    """
    located = posts.select("lon", "lat", "precision").drop_nulls()
    around = world().enclosing(located).with_row_index("row")
    found = subject.majority(around)
    return area_of(found.place_id) if found else None


def area_of(place_id: int) -> Area:
    """Return the area for a place of `world()`, making it if it is new."""
    key = {
        "area_set": None,
        "name": world().places["name"][place_id],
        "place": world().label(place_id),
    }
    if area := Area.objects.filter(**key).first():
        return area
    shape = outlines.outline(place_id, world(), _land())
    return Area.objects.get_or_create(**key, defaults={"shape": shape.wkb_hex})[0]


@cache
def _land() -> shapely.Geometry:
    return shapely.from_geojson(shipped.COUNTRIES.read_bytes())
