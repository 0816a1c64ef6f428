"""Areas for a town, a region or a country, for events that lie in none of the counted areas."""

from functools import cache, lru_cache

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


def towns_with(at_least: float, posts: pl.DataFrame) -> list[Area]:
    """Return the area of each town that holds so many of these posts."""
    if len(posts) < at_least:
        return []
    towns = world().enclosing(posts.select("lon", "lat", "precision").drop_nulls())["town"]
    tally = towns.drop_nulls().value_counts().filter(pl.col("count") >= at_least)
    return [area_of(town) for town in tally["town"].sort()]


def area_of(place_id: int) -> Area:
    """Return the area for a place of `world()`, making it if it is new."""
    key = {
        "area_set": None,
        "name": world().places["name"][place_id],
        "place": world().label(place_id),
    }
    if area := Area.objects.filter(**key).first():
        return area
    shape = outlines.outline(place_id, world(), land())
    return Area.objects.get_or_create(**key, defaults={"shape": shape.wkb_hex})[0]


@lru_cache(maxsize=5_000)
def place_called(full_name: str) -> int | None:
    """Return the id of the place of `world()` that has exactly this full name."""
    name = full_name.partition(", ")[0]
    # Countries and regions come before towns, so they win over a town of the same full name.
    namesakes = world().places.filter(pl.col("name").str.replace_all(",", "") == name)["id"]
    return next((each for each in namesakes if world().label(each) == full_name), None)


@lru_cache(maxsize=500)
def outline_of(full_name: str) -> shapely.MultiPolygon | None:
    """Return the rough shape of the place with this full name, if the gazetteer has it."""
    place_id = place_called(full_name)
    return None if place_id is None else outlines.outline(place_id, world(), land())


@cache
def land() -> shapely.Geometry:
    """Return the shipped outlines of the countries."""
    return shapely.from_geojson(shipped.COUNTRIES.read_bytes())
