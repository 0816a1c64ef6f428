"""Counts beside what the detector made of them, for charts and the API."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from detection.models import Day
from detection.pipelines.counts import load_series


@dataclass(frozen=True)
class SeriesDays:
    """Arrays have a row for each series and a column for each day. NaN is "not known"."""

    days: list[date]
    coverage: list[str]  # "collected", "partial", "unfinished" or "missing".
    count: NDArray[np.float64]
    expected: NDArray[np.float64]
    threshold: NDArray[np.float64]  # A count above it signals.
    score: NDArray[np.float64]  # In standard normal deviations.

    @property
    def more_needed(self) -> NDArray[np.float64]:
        """How many more posts would have been noticed; 0 on a day that signalled."""
        return np.maximum(np.floor(self.threshold) + 1 - self.count, 0)


def series_days(series: Sequence[tuple[int, int]], first: date, last: date) -> SeriesDays:
    """Return these days, both ends included, of each pair of group id and area id."""
    days = [first + timedelta(n) for n in range((last - first).days + 1)]
    figures = np.full((4, len(series), len(days)), np.nan)
    if calendar := Day.objects.calendar():
        columns = np.array([calendar.column(day) for day in days], dtype=int)
        inside = (columns >= 0) & (columns < len(calendar.volume))
        for row, (group_id, area_id) in enumerate(series):
            one = load_series(calendar, group_id, [area_id])
            whole = np.vstack([one.counts, one.expected_posts, one.threshold_posts, one.c2.score])
            figures[:, row, inside] = whole[:, columns[inside]]
    collected = set(Day.objects.filter(post_count__gt=0).values_list("day", flat=True))
    coverage = ["collected" if day in collected else "missing" for day in days]
    return SeriesDays(days, coverage, *figures)
