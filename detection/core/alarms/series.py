"""Daily counts as a matrix in which an uncollected day is NaN, not zero."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from detection.core.alarms import ears
from detection.core.alarms.weekdays import weekday_factors


@dataclass(frozen=True)
class Calendar:
    """Every day from the first collected to the last, with its volume of all posts."""

    first_day: date
    volume: NDArray[np.float64]

    @classmethod
    def of(cls, posts_by_day: dict[date, int]) -> "Calendar":
        first_day = min(posts_by_day)
        volume = np.full((max(posts_by_day) - first_day).days + 1, np.nan)
        for day, posts in posts_by_day.items():
            volume[(day - first_day).days] = posts
        return cls(first_day, volume)

    @cached_property
    def factors(self) -> NDArray[np.float64]:
        return weekday_factors(self.volume)

    @cached_property
    def floors(self) -> NDArray[np.float64]:
        """The least deviation that each day is scored with: 1, and never under one real post.

        On a quiet weekday the correction would otherwise make a single post look like several.
        """
        return np.maximum(1.0, 1 / self.factors)

    def day(self, column: int) -> date:
        return self.first_day + timedelta(days=int(column))

    def column(self, day: date) -> int:
        return (day - self.first_day).days


@dataclass(frozen=True)
class ScoredSeries:
    """Counts, and EARS's verdict on them once the weekly rhythm is divided out."""

    calendar: Calendar
    counts: NDArray[np.float64]

    @cached_property
    def normalised(self) -> NDArray[np.float64]:
        return self.counts / self.calendar.factors

    @cached_property
    def c2(self) -> ears.Scores:
        return ears.c2(self.normalised, min_deviation=self.calendar.floors)

    @cached_property
    def c3(self) -> ears.Scores:
        return ears.c3_from(self.c2)

    @cached_property
    def expected_posts(self) -> NDArray[np.float64]:
        return self.c2.expected * self.calendar.factors

    @cached_property
    def threshold_posts(self) -> NDArray[np.float64]:
        return self.c2.threshold * self.calendar.factors
