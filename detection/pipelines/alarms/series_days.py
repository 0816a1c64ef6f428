"""Counts beside what the detector made of them, for charts and the API."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl
from django.db import connection
from numpy.typing import NDArray

from detection.models import Day
from detection.models.day import days_from
from detection.models.score import BLOCK_DAYS, ScoreBlock, block_of
from detection.pipelines.db import bulk

FIGURES, _STORED_AS = 5, "<f4"


@dataclass(frozen=True)
class SeriesDays:
    """Arrays have a row for each series and a column for each day. NaN is "not known"."""

    days: list[date]
    coverage: list[str]  # "collected", "partial", "unfinished" or "missing".
    count: NDArray[np.float64]
    expected: NDArray[np.float64]
    threshold: NDArray[np.float64]  # A count above it signals.
    score: NDArray[np.float64]  # In standard normal deviations.
    strong_count: NDArray[np.float64]  # Under `best`, the count from which a rise is strong.


def series_days(series: Sequence[tuple[int, int]], first: date, last: date) -> SeriesDays:
    """Return these days, both ends included, of each pair of group id and area id."""
    days = days_from(first, last)
    low, high = block_of(first), block_of(max(first, last))
    figures = np.full((FIGURES, len(series), high - low + 1, BLOCK_DAYS), np.nan)
    with connection.cursor() as cursor:
        cursor.execute(
            """
            SELECT position - 1, block, figures
            FROM unnest(%s::bigint[], %s::bigint[])
                WITH ORDINALITY AS s (group_id, area_id, position)
            JOIN detection_scoreblock USING (group_id, area_id) WHERE block BETWEEN %s AND %s
            """,
            [[group for group, _ in series], [area for _, area in series], low, high],
        )
        for row, block, data in cursor:
            figures[:, row, block - low] = np.frombuffer(data, _STORED_AS).reshape(FIGURES, -1)
    offset = first.toordinal() % BLOCK_DAYS
    by_day = figures.reshape(FIGURES, len(series), (high - low + 1) * BLOCK_DAYS)
    counted = Day.objects.filter(day__range=(first, last), post_count__gt=0)
    coverage = dict(counted.values_list("day", "coverage"))
    return SeriesDays(
        days,
        [coverage.get(day, "missing") for day in days],
        *by_day[..., offset : offset + len(days)],
    )


def store_block(
    block: int, group_ids: Sequence[int], area_ids: Sequence[int], figures: NDArray[np.float64]
) -> None:
    """Add a block, whose axes are group, area, figure (as in `SeriesDays`) and day."""
    rows = figures.astype(_STORED_AS).reshape(-1, FIGURES * BLOCK_DAYS)
    frame = {
        "group_id": np.repeat(group_ids, len(area_ids)),
        "area_id": np.tile(area_ids, len(group_ids)),
        "block": block,
        "figures": [rf"\x{row.tobytes().hex()}" for row in rows],
    }
    bulk.write(ScoreBlock, pl.DataFrame(frame))
