"""Putting a new set of areas in use: from the stored posts, or from a boundary file."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime

import polars as pl
import shapely
from xxhash import xxh3_128

from detection.core.areas import districts
from detection.core.areas.area_names import name_areas
from detection.core.areas.hulls import CELLS_PER_DEGREE, Density, centres_of, hulls
from detection.core.areas.only_named import is_only_named
from detection.core.errors import UserError
from detection.core.geo import precision
from detection.core.geo.precision import PlacedBy, Precision
from detection.models import EVERYWHERE, Area, AreaSet
from detection.pipelines.alarms import series_limit
from detection.pipelines.db import bulk
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.keywords import matches
from detection.pipelines.places import region
from detection.sources.boundaries import read_layer
from detection.sources.files.input_file import InputFile
from detection.sources.gazetteer import world


@dataclass(frozen=True)
class AreaReport:
    areas: list[Area]
    name_field: str | None
    features: int
    mended: int  # Features whose shape was invalid.
    skipped: int  # Features with no area: points, lines and empty ones.
    is_new: bool  # False if these very areas were in use already.


def build_areas(density: Density, *, now: datetime) -> list[Area]:
    """Put new areas in use, busiest first. If the posts give none, the old ones stay."""
    with locked(Lock.POSTS):
        shapes, _ = dense_shapes(density)
        return adopt(shapes, asdict(density), now=now) if shapes else []


def dense_shapes(density: Density) -> tuple[Mapping[str, shapely.MultiPolygon], int]:
    """Return the named shapes in which stored posts are dense, and how many posts are located."""
    cells = _grid_cells()
    return name_areas(hulls(cells, density), cells, world()), int(cells["posts"].sum())


def import_areas(
    file: InputFile,
    *,
    name_field: str | None = None,
    layer: str | None = None,
    crs: str | None = None,
    now: datetime,
) -> AreaReport:
    """Put a boundary file's areas in use. Repeating it changes nothing."""
    read = read_layer(file, layer)
    try:
        field = districts.name_field(read.fields, name_field)
        mended = districts.mend(districts.in_degrees(read.shapes, crs or read.crs))
    except UserError as error:
        raise file.error(str(error)) from error
    names = read.fields[field] if field else [None] * len(read.shapes)
    if not (shapes := districts.named(mended.shapes, names, [EVERYWHERE])):
        raise file.error("no polygons in it; areas cannot be made of points or lines")
    digest = xxh3_128(b"".join(name.encode() + shape.wkb for name, shape in shapes.items()))
    settings = {"name_field": field, "digest": digest.hexdigest()}
    parts = districts.parts_of_towns(shapes, world())
    with locked(Lock.POSTS):
        in_use = AreaSet.in_use()
        is_new = in_use is None or in_use.settings.get("digest") != settings["digest"]
        if is_new:
            areas = adopt(shapes, settings, parts_of_towns=parts, now=now)
        else:
            areas = list(Area.objects.on_map().defer("shape").order_by("id"))
    skipped = int(shapely.is_empty(mended.shapes).sum())
    return AreaReport(areas, field, len(read.shapes), mended.count, skipped, is_new)


def adopt(
    shapes: Mapping[str, shapely.MultiPolygon],
    settings: Mapping[str, object],
    *,
    parts_of_towns: Collection[str] = (),
    now: datetime,
) -> list[Area]:
    """Put these shapes in use. The caller holds `Lock.POSTS`."""
    old_ranges = matches.key_ranges()
    area_set = AreaSet.objects.create(created_at=now, settings=settings)
    areas = Area.objects.bulk_create(
        (
            Area(
                area_set=area_set,
                name=name,
                shape=shape.wkb_hex,
                is_part_of_town=name in parts_of_towns,
            )
            for name, shape in shapes.items()
        ),
        batch_size=1000,
    )
    series_limit.check()
    matches.relocate(old_ranges)
    return areas


def _grid_cells() -> pl.DataFrame:
    """Return the cells for `hulls`. A town that is only named makes none.

    That is one outside the region or, where no region is set, one that the posts are not from.
    """
    cells = bulk.read(
        """
        SELECT floor(lon * %(cells)s)::int, floor(lat * %(cells)s)::int, count(*),
            count(*) FILTER (WHERE placed_by = ANY(%(by_name)s)),
            count(*) FILTER (WHERE placed_by = ANY(%(by_name)s) AND precision = %(city)s),
            count(*) FILTER (WHERE placed_by = %(text)s)
        FROM detection_post WHERE precision = ANY(%(local)s) AND NOT is_retweet GROUP BY 1, 2
        """,
        {
            "cells": CELLS_PER_DEGREE,
            "local": precision.LOCAL,
            "by_name": [PlacedBy.TEXT.value, PlacedBy.PROFILE.value],
            "text": PlacedBy.TEXT.value,
            "city": Precision.CITY.value,
        },
        dict.fromkeys(("x", "y", "posts", "named_posts", "town_posts", "text_posts"), pl.Int64),
    )
    if not cells["named_posts"].sum():
        return cells.with_columns(town_km=0.0)
    centres = pl.DataFrame(centres_of(cells), ["lon", "lat"], orient="row").with_columns(
        precision=pl.lit(Precision.POINT.value)
    )
    scope = region.load_scope()
    towns = scope.gazetteer.describe(
        scope.gazetteer.nearest(centres["lon"], centres["lat"])["town"]
    )
    cells = cells.with_columns(town_km=towns["radius_km"])
    if scope:
        mentions = pl.when(scope.covers(centres)).then(0).otherwise("named_posts")
    else:
        mentions = pl.when(is_only_named(cells, world())).then("text_posts").otherwise(0)
    return cells.with_columns(pl.col("posts") - mentions).filter(pl.col("posts") > 0)
