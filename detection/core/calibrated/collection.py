"""How much was collected each day, told apart from how much was said.

The volume of all posts is the usual denominator (Tokars et al. 2009), but an event raises it
too. So a change counts only as far as the posts that match nothing share it. Where most posts
match, the source was collected by keyword and those prove little: a rise then counts only if it
leaves the mix of groups as it was, or ends an outage.
"""

import math
from dataclasses import dataclass, fields, replace
from statistics import median

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from detection.core.alarms.weekdays import weekday_factors
from detection.core.calibrated.tails import Array

_RECENT_DAYS, _LONG_DAYS = 7, 56
_KEYWORD_SHARE = 0.5
# A change is a disturbance if it is this large, and three times the volume's daily wobble.
_DISTURBANCE = math.log(1.25)
# Posts that come or go have another mix, so a series' change is this uncertain, in logs.
_UNEVENNESS = 0.5
_MIN_WITNESSES, _MIN_WITNESS_POSTS = 3, 5
# The relative variance of how many of a day's posts come in its first hours.
_RHYTHM_DOUBT = 0.04


@dataclass(frozen=True)
class Collected:
    """Arrays whose last axis is days; or one day of them, to broadcast over series."""

    exposure: Array  # What a steady series' count is proportional to.
    held_to: Array  # Over 1 on a partly collected day: it must pass a whole day's threshold.
    doubt: Array  # Relative variance of this day's exposure.
    level_doubt: Array  # Relative variance that a lasting change adds to every level.
    is_settled: Array  # False on a disturbed day, from which nothing is learned.
    is_fresh: Array  # A source has come, so every level starts again from this day.

    @classmethod
    def steady(cls, days: int) -> "Collected":
        ones, zeros = np.ones(days), np.zeros(days)
        return cls(ones, ones.copy(), zeros, zeros.copy(), ones > 0, zeros > 0)

    @classmethod
    def stack(cls, each: list["Collected"], rows: Array) -> "Collected":
        """Return a row for each of `rows`, which are positions in `each`."""
        return cls(*(np.array([getattr(one, f.name) for one in each])[rows] for f in fields(cls)))

    def on(self, column: int) -> "Collected":
        return Collected(*(getattr(self, f.name)[..., column] for f in fields(self)))

    def until(self, share: Array | None) -> "Collected":
        """Return one day, of whose posts this share should have come so far."""
        if share is None:
            return self
        doubt = self.doubt + _RHYTHM_DOUBT * (1 - share)
        return replace(self, exposure=self.exposure * share, doubt=doubt)


def collected(total: Array, matched: Array, length: Array | None = None) -> Collected:
    """Return what each day's volume says: exposure = usual level * exp(change) * weekday.

    `matched` has a row for each group; NaN is a gap. `length` is the share of an ordinary day's
    posts that each day has had time for.
    """
    result = Collected.steady(len(total))
    length = np.ones(len(total)) if length is None else length
    weekday = weekday_factors(total / length)
    days = np.flatnonzero(total > 0)
    matched = np.nan_to_num(matched)
    parts = np.vstack([matched, np.maximum(total - matched.sum(axis=0), 0)])
    size = (weekday * length)[days]
    history = _History((total[days] / size).tolist(), parts[:, days] / size)
    last_level = 1.0
    for n, day in enumerate(days[1:], start=1):
        level, by_keyword, bar = history.usual_level(), history.is_by_keyword(), history.bar()
        change = history.advance(by_keyword, bar, size[n])
        result.exposure[day] = level * math.exp(change) * (1 if by_keyword else weekday[day])
        if abs(change) > bar:
            result.is_settled[day] = False
            result.held_to[day] = math.exp(max(-change, 0))
            result.doubt[day] = min(_UNEVENNESS * max(change, 0), 1) ** 2
        if abs(moved := math.log(level / last_level)) > _DISTURBANCE:
            # What was lost may have held none of a series' posts, and so raised its share.
            lost = math.expm1(max(-moved, 0))
            result.level_doubt[day] = min(_UNEVENNESS * abs(moved), 1) ** 2 + lost
        last_level = level
    return result


class _History:
    """The collected days, taken one by one. `parts` is each group's posts, then the others."""

    def __init__(self, volumes: list[float], parts: Array) -> None:
        self.volumes, self.parts, self.others = volumes, parts, parts[-1].tolist()
        self.levels, self.wobbles = [1.0], [0.0]

    def _last(self, days: int) -> slice:
        return slice(max(len(self.levels) - days, 0), len(self.levels))

    def usual_level(self) -> float:
        return median(self.levels[-_RECENT_DAYS:])

    def is_by_keyword(self) -> bool:
        long = self._last(_LONG_DAYS)
        return sum(self.others[long]) < (1 - _KEYWORD_SHARE) * sum(self.volumes[long])

    def bar(self) -> float:
        """The least change, in logs, that is a disturbance: max(log 1.25, 3 robust deviations)."""
        return max(_DISTURBANCE, 3 * 1.48 * median(self.wobbles[-_LONG_DAYS:]))

    def advance(self, by_keyword: bool, bar: float, size: float) -> float:
        """Return by how much, in logs, the next day's collection differs from the usual.

        It is median(0, change in all posts, change in unmatched posts), shrunk by Breiman's (1995)
        non-negative garrote, so that a change within two Poisson deviations is none.
        """
        today, recent = len(self.levels), self._last(_RECENT_DAYS)
        usual = median(self.volumes[recent])
        change = math.log(self.volumes[today] / usual)
        self.wobbles.append(abs(change))
        if by_keyword:
            change = self._keyword_change(change) if abs(change) > bar else 0
        else:
            usual = median(self.others[recent]) + 0.5
            change = median([0, change, math.log((self.others[today] + 0.5) / usual)])
            if change > bar:
                change = min(change, self._most_shared_rise(size))
        change *= max(1 - 4 / (usual * size * change**2), 0) if change else 0
        self.levels.append(self.usual_level() * math.exp(change))
        return change

    def _most_shared_rise(self, size: float) -> float:
        """Return the most, in logs, by which the matching posts can have risen with the others.

        It is log((sqrt(today's) + 1)² / usual): two Poisson deviations are allowed. Of several
        groups, the one that rose most is left out. So a flood of spam on other subjects, from
        however many accounts, excuses nothing. If they have risen by two deviations, a source was
        added, and there is no limit: it need not be as rich in every group.
        """
        each = np.median(self.parts[:-1, self._last(_RECENT_DAYS)], axis=1) * size
        now = self.parts[:-1, len(self.levels)] * size
        witnesses = np.argsort(now - each, kind="stable")[: max(len(now) - 1, 1)]
        usual, root = each[witnesses].sum(), math.sqrt(now[witnesses].sum())
        if not usual or root - 1 > math.sqrt(usual):
            return math.inf
        return max(math.log((root + 1) ** 2 / usual), 0)

    def _keyword_change(self, change: float) -> float:
        """Return the part of a change in a source collected by keyword that is not an event's."""
        today, long = len(self.levels), self._last(_LONG_DAYS)
        if change < 0:
            # Falling back after an event is no outage.
            return median([0, change, math.log(self.volumes[today] / median(self.volumes[long]))])
        usual = np.median(self.parts[:, self._last(_RECENT_DAYS)], axis=1)
        due = usual * math.exp(change)
        if (abs(self.parts[:, today] - due) > 0.2 * due + 3 * np.sqrt(due) + 1).any():
            return 0
        if (usual >= _MIN_WITNESS_POSTS).sum() >= _MIN_WITNESSES:
            return change
        levels = self.levels[long]
        best_week = max(median(levels[n : n + 7]) for n in range(0, max(len(levels) - 6, 1), 7))
        return median([0, change, math.log(best_week / self.usual_level())])


def apply_records(collected: Collected, sources: Array) -> Array:
    """Add what live sources recorded: a row for each, of the share of each day that it collected.

    Return the days on which one fell short of its habit. NaN is a day outside a source's life.
    """
    before = np.pad(np.nan_to_num(sources), ((0, 0), (_RECENT_DAYS, 0)))
    weeks = sliding_window_view(before, _RECENT_DAYS, axis=1)[:, :-1]
    usual, step = np.median(weeks, axis=2), math.exp(_DISTURBANCE)
    collected.is_fresh[:] = (sources > step * np.maximum(usual, weeks[..., -1])).any(axis=0)
    is_short: Array = (sources < usual / step).any(axis=0)
    collected.is_settled[is_short] = False
    return is_short
