"""Building a new set of areas from the stored posts."""

from dataclasses import asdict
from datetime import datetime

import polars as pl

from detection.core import places
from detection.core.area_names import name_areas
from detection.core.areas import CELLS_PER_DEGREE, Density, hulls
from detection.core.geo import gazetteer
from detection.models import Area, AreaSet
from detection.pipelines import bulk, matches
from detection.pipelines.locks import Lock, locked


def build_areas(density: Density, *, now: datetime) -> list[Area]:
    """Put new areas in use, busiest first. If the posts give none, the old ones stay."""
    with locked(Lock.POSTS):
        shapes = name_areas(hulls(_grid_cells(), density), gazetteer.world())
        if not shapes:
            return []
        old_ranges = matches.key_ranges()
        area_set = AreaSet.objects.create(created_at=now, settings=asdict(density))
        areas = Area.objects.bulk_create(
            Area(area_set=area_set, name=name, shape=shape.wkb_hex)
            for name, shape in shapes.items()
        )
        matches.relocate(old_ranges)
    return areas


def _grid_cells() -> pl.DataFrame:
    return bulk.read(
        """
        SELECT floor(lon * %(cells)s)::int, floor(lat * %(cells)s)::int, count(*)
        FROM detection_post WHERE precision = ANY(%(local)s) AND NOT is_retweet GROUP BY 1, 2
        """,
        {"cells": CELLS_PER_DEGREE, "local": places.LOCAL},
        {"x": pl.Int64, "y": pl.Int64, "posts": pl.Int64},
    )
