"""The Early Aberration Reporting System: C1, C2 and C3 (Hutwagner et al. 2003).

Counts have one series a row and one day a column; NaN marks a day that was not collected.
No score depends on a later day. The cost is linear in the number of cells.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

BASELINE_DAYS = 7
C2_LAG_DAYS = 3
MAX_BASELINE_AGE_DAYS = 28
MIN_DEVIATION = 1.0
Z_LIMIT = 3.0
C3_LIMIT = 2.0
C3_SLACK = 1.0


@dataclass(frozen=True)
class Scores:
    """Arrays shaped like the counts, NaN where there is no baseline."""

    expected: NDArray[np.float64]
    deviation: NDArray[np.float64]
    threshold: NDArray[np.float64]
    score: NDArray[np.float64]
    signal: NDArray[np.bool_]


def c1(counts: NDArray[np.float64]) -> Scores:
    """z = (count - mean) / max(sd, 1) over days t-7..t-1; signals above 3."""
    return _z_scores(counts, lag_days=1, min_deviation=MIN_DEVIATION)


def c2(counts: NDArray[np.float64], *, min_deviation: ArrayLike = MIN_DEVIATION) -> Scores:
    """As C1, over days t-9..t-3, so that an outbreak's first days do not hide its next."""
    return _z_scores(counts, lag_days=C2_LAG_DAYS, min_deviation=min_deviation)


def c3(counts: NDArray[np.float64]) -> Scores:
    """The sum of max(0, z - 1) over C2's last three days; signals above 2."""
    return c3_from(c2(counts))


def c3_from(z: Scores) -> Scores:
    """Return C3 from C2's scores. An uncollected day adds nothing to the sum.

    The threshold is 0 when the two days before have passed the limit by themselves.
    """
    excess = np.nan_to_num(np.maximum(z.score - C3_SLACK, 0))
    padded = np.pad(excess, ((0, 0), (2, 0)))
    carried = padded[:, :-2] + padded[:, 1:-1]
    days_before = np.cumsum(~np.isnan(z.score), axis=1) - ~np.isnan(z.score)
    ready = np.where((days_before >= 2) & ~np.isnan(z.expected), 1, np.nan)
    needed = z.expected + z.deviation * (C3_SLACK + C3_LIMIT - carried)
    threshold = np.where(carried > C3_LIMIT, 0, needed) * ready
    score = np.where(np.isnan(z.score), np.nan, carried + excess) * ready
    return Scores(z.expected * ready, z.deviation * ready, threshold, score, score > C3_LIMIT)


def _z_scores(counts: NDArray[np.float64], *, lag_days: int, min_deviation: ArrayLike) -> Scores:
    """Score against the last seven collected days, if all lie within the last 28.

    Without gaps these are the textbook's days. The floor of 1 under the deviation is from
    Tokars et al. (2009): without it, a quiet series signals on one day in twenty-five.
    """
    collected = ~np.isnan(counts)
    # Close the gaps: every collected day in one line, row after row. Window k ends with its k-th.
    cells = np.flatnonzero(collected)
    packed = np.concatenate([np.full(BASELINE_DAYS, np.nan), counts.ravel()[cells]])
    days = [packed[n : n + len(cells) + 1] for n in range(BASELINE_DAYS)]
    means = sum(days, start=np.zeros(len(cells) + 1)) / BASELINE_DAYS
    squares = np.zeros(len(means))
    for day in days:
        squares += (day - means) ** 2
    so_far = np.cumsum(collected).reshape(counts.shape)
    window = np.pad(so_far, ((0, 0), (lag_days, 0)))[:, :-lag_days]
    oldest = np.concatenate([np.full(BASELINE_DAYS, -1), cells])[window]
    here = np.arange(counts.size).reshape(counts.shape)
    # A window that begins in the row before, or too long ago, is none.
    window = np.where(oldest >= np.maximum(here - MAX_BASELINE_AGE_DAYS, here[:, :1]), window, 0)
    mean, deviation = means[window], np.sqrt(squares / (BASELINE_DAYS - 1))[window]
    deviation = np.maximum(deviation, min_deviation)
    z = (counts - mean) / deviation
    return Scores(mean, deviation, mean + Z_LIMIT * deviation, z, z > Z_LIMIT)


DETECTORS: dict[str, Callable[[NDArray[np.float64]], Scores]] = {"c1": c1, "c2": c2, "c3": c3}
