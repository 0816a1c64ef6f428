"""Evidence summed over days, and the workload that turns it into a signal."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from statistics import NormalDist

import numpy as np

from detection.core.calibrated.tails import Array, Forecast

DAYS_IN_MONTH = 365.25 / 12
WINDOWS_DAYS = np.array([1, 2, 4, 7])
LONGEST_DAYS = int(WINDOWS_DAYS[-1])
# Long windows are many chances to look, so z² loses log n for a window of n days.
_HANDICAP = np.log(WINDOWS_DAYS)
# On noise whose mean varies, the best window passes a score this many times as often as a normal
# deviate does. About half of that excess is the four windows, and the rest a longer tail.
_SCORES, _LOOKS = (2.0, 3.0, 4.5), (1.2, 1.7, 2.4)
# Past this score the alarm is long raised, and the days before have nothing more to add.
_SPENT = 7.0
_HIGH = 1.0  # Earlier days that all scored less cannot lift a longer window over a strong day.
_MIN_POSTS = 2
# From this severity on, the keyword itself is what happened, and the posts need no subject.
STRONG = 8
_LONE_POST_SCORE = 0.9  # Below every limit: one post is never a signal.


def daily_chance(false_events_per_month: float, series: float) -> float:
    """workload / days in a month / series: how often each may signal on an ordinary day."""
    return min(false_events_per_month / DAYS_IN_MONTH / max(series, 1), 0.2)


@lru_cache
def limit_for(chance: float) -> float:
    """Invert `chance_of`: the score that an ordinary day passes with this chance."""
    limit = 0.0
    for _ in range(5):
        limit = -NormalDist().inv_cdf(max(chance, 1e-300) / np.interp(limit, _SCORES, _LOOKS))
    return limit


def chance_of(score: float) -> float:
    """The normal tail beyond the score, times the looks that the windows and tail amount to."""
    return float(np.interp(score, _SCORES, _LOOKS)) * math.erfc(score / math.sqrt(2)) / 2


@dataclass(frozen=True)
class Windows:
    """For each window that ends today (first axis): what it expects and what it has seen."""

    forecast: Forecast
    earlier: Array  # Posts before today.
    peak: Array  # The highest score of its earlier days.

    def scores(self, count: Array) -> Array:
        """sqrt(z² - log n) for a window of n days, where z is the deviate of its sum.

        A longer window counts only while its evidence is growing, so a spike leaves no echo.
        """
        posts = self.earlier + count
        z = self.forecast.deviate(posts)
        z = np.where(posts >= _MIN_POSTS, z, np.minimum(z, _LONE_POST_SCORE))
        handicapped = np.sign(z) * np.sqrt(np.maximum(z * z - _per_window(_HANDICAP, z), 0))
        grows = (handicapped > np.maximum(self.peak, 0)) & (count > self.forecast.mean[0])
        scores: Array = np.where(grows & (self.peak < _SPENT), handicapped, -np.inf)
        scores[0] = z[0]
        return scores

    def threshold(self, limit: float) -> Array:
        """Return the count today above which some window passes the limit."""
        z = np.sqrt(np.maximum(self.peak, limit) ** 2 + _per_window(_HANDICAP, self.peak))
        needed = np.maximum(self.forecast.count_at(z), _MIN_POSTS - 1) - self.earlier
        needed[self.peak >= _SPENT] = np.inf
        lowest: Array = np.maximum(needed.min(axis=0), self.forecast.mean[0])
        return lowest

    def strong_count(self) -> Array:
        """Return the count today from which the window that scores best has a `STRONG` severity.

        That is today's own window, unless the days before were high too.
        """
        of = self.forecast
        needed = np.ceil(of.mean + STRONG * np.maximum(np.sqrt(of.variance), 1) - self.earlier)
        count: Array = needed[0]
        high = (self.peak[-1] > _HIGH) & (needed.max(axis=0) > count)
        few = Forecast(of.mean[:, high], of.variance[:, high], of.freedom[high])
        scores = Windows(few, self.earlier[:, high], self.peak[:, high]).scores(count[high])
        count[high] = np.where(scores >= scores[0], needed[:, high], 0).max(axis=0)
        return count


class Recent:
    """The days before today, the latest first, each as it was forecast and scored at the time."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.days = np.zeros((4, LONGEST_DAYS - 1, *shape))  # Posts, mean, variance and score.

    def windows(self, today: Forecast, correlation: Array, shared_doubt: Array) -> Windows:
        """Sum the days. Over n days, with p = 1 - 1 / n and day-to-day correlation r:

        variance = sum(variances) * (1 + 2 p r / (1 - r / 2)) + p * mean² * shared_doubt
        """
        sums = np.zeros((4, len(WINDOWS_DAYS), *self.days.shape[2:]))
        for w, (start, stop) in enumerate(pairwise(WINDOWS_DAYS - 1), start=1):
            sums[:3, w] = sums[:3, w - 1] + self.days[:3, start:stop].sum(axis=1)
            sums[3, w] = np.maximum(sums[3, w - 1], self.days[3, start:stop].max(axis=0))
        posts, mean, variance, peak = sums
        pairs = 1 - 1 / _per_window(WINDOWS_DAYS, posts)
        widening = 1 + 2 * pairs * correlation / (1 - correlation / 2)
        mean = mean + today.mean
        variance = (variance + today.variance) * widening + pairs * mean**2 * shared_doubt
        return Windows(Forecast(mean, variance, today.freedom), posts, peak)

    def add(self, count: Array, today: Forecast, score: Array, known: Array) -> None:
        self.days[:, 1:] = self.days[:, :-1]
        self.days[:, 0] = np.where(known, [count, today.mean, today.variance, score], 0)


def _per_window(values: Array, like: Array) -> Array:
    return values.reshape(-1, *[1] * (like.ndim - 1))
