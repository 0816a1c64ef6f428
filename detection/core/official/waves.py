"""Slow epidemics in a weekly series, each set beside the same months of earlier years.

As in the moving epidemic method (Vega et al. 2013), a wave is the weeks above a threshold that
earlier years give. The threshold and the comparison are ours.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from detection.core.calibrated.season import WEEKS_IN_YEAR, YEARS
from detection.core.calibrated.tails import Array

_LEAST_HISTORY_WEEKS, _HISTORY_WEEKS = 40, 104
_TIMES_USUAL, _DEVIATIONS = 1.5, 3
# So many weeks in a row on one side of the threshold begin a wave, or end it.
_TURN_WEEKS = 2
# An earlier year's season is sought this far on either side of the wave's dates.
_NEAR_WEEKS = 17
_EARLY_WEEKS, _HIGH_TIMES = 3, 1.25
_LEAST_SEASON_WEEKS = 4


class Kind(StrEnum):
    RISE = "rise"  # An alarm that is no wave.
    SEASON = "season"
    EARLY_SEASON = "early_season"
    HIGH_SEASON = "high_season"
    EPIDEMIC = "epidemic"  # Earlier years had nothing like it.


@dataclass(frozen=True)
class Wave:
    """Weeks are positions in the series."""

    first: int
    last: int
    kind: Kind
    is_over: bool


def find_waves(weeks: Array) -> Iterator[Wave]:
    """Yield each stretch above max(1.5 m, m + 3 sqrt(m + 1)), from two weeks up to two weeks down.

    m is the median of the two years before its onset. NaN is a gap, and counts as down.
    """
    week, was_up = round(WEEKS_IN_YEAR), np.zeros(len(weeks), bool)
    while week <= len(weeks) - _TURN_WEEKS:
        threshold = _threshold(weeks[max(week - _HISTORY_WEEKS, 0) : week])
        is_up = weeks > threshold
        if not is_up[week : week + _TURN_WEEKS].all():
            week += 1
            continue
        last = week
        while (ahead := np.flatnonzero(is_up[last + 1 : last + 1 + _TURN_WEEKS])).size:
            last += 1 + int(ahead[0])
        is_over = last + _TURN_WEEKS < len(weeks)
        yield Wave(week, last, _kind(weeks, is_up | was_up, week, last), is_over)
        was_up[week : last + 1] = is_up[week : last + 1]
        week = last + _TURN_WEEKS


def _threshold(history: Array) -> float:
    known = history[~np.isnan(history)]
    if len(known) < _LEAST_HISTORY_WEEKS:
        return np.inf
    usual = float(np.median(known))
    return max(_TIMES_USUAL * usual, usual + _DEVIATIONS * float(np.sqrt(usual + 1)))


def _kind(weeks: Array, is_up: Array, first: int, last: int) -> Kind:
    """It is a season if at least half of the last three years were up for four weeks about then.

    It is high if its peak is a quarter over all theirs, and early if three weeks before them all.
    """
    onsets, peaks, years = [], [], 0
    for back in range(1, YEARS + 1):
        if (then := first - round(back * WEEKS_IN_YEAR)) < 0:
            break
        years += 1
        start = max(then - _NEAR_WEEKS, 0)
        up = start + np.flatnonzero(
            is_up[start : min(then + last - first + _NEAR_WEEKS, first - 1)]
        )
        if len(up) >= _LEAST_SEASON_WEEKS:
            onsets.append(up[0] - then)
            peaks.append(weeks[up].max())
    if 2 * len(peaks) < years:
        return Kind.EPIDEMIC
    if np.nanmax(weeks[first : last + 1]) > _HIGH_TIMES * max(peaks):
        return Kind.HIGH_SEASON
    return Kind.EARLY_SEASON if min(onsets) >= _EARLY_WEEKS else Kind.SEASON
