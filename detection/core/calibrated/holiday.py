"""How each series behaves on a public holiday, and on the day after one.

A holiday starts out as like the last day of the weekend, and the day after as like the first day
of the working week. What each series then does on such days corrects that. The method is ours.
"""

from dataclasses import dataclass
from datetime import date
from enum import IntEnum

import numpy as np

from detection.core.calibrated.tails import Array

_KEEP = 0.5 ** (1 / 30)  # A half-life of 30 such days: about three years.


class Kind(IntEnum):
    HOLIDAY = 0
    DAY_AFTER = 1
    OBSERVANCE = 2


# Before any is seen, a series is taken to differ on each kind of day by about this share.
_PRIOR_SCATTER = np.array([0.15, 0.05, 0.15])


@dataclass(frozen=True)
class Occasion:
    """A day that is not an ordinary one. It is like the weekday that comes `days_ahead` of it."""

    kind: Kind
    days_ahead: int


@dataclass(frozen=True)
class Holidays:
    """A region's days off. `observances` are those that only some people take."""

    days_off: frozenset[date] = frozenset()
    observances: frozenset[date] = frozenset()
    weekend: frozenset[int] = frozenset({5, 6})  # Monday is 0.

    def occasion(self, ordinal: int) -> Occasion | None:
        if not (self.days_off or self.observances):
            return None
        day, before = date.fromordinal(ordinal), date.fromordinal(ordinal - 1)
        last = next(each for each in sorted(self.weekend) if (each + 1) % 7 not in self.weekend)
        to_rest = last - day.weekday()
        is_weekend = day.weekday() in self.weekend
        if day in self.days_off:
            return Occasion(Kind.HOLIDAY, 0 if is_weekend else to_rest)
        if day in self.observances:
            return Occasion(Kind.OBSERVANCE, 0)
        if before in self.days_off:
            return Occasion(Kind.DAY_AFTER, 0 if is_weekend else to_rest + 1)
        return None


class HolidayEffect:
    """For each kind of day, the discounted mean and scatter of log(count / expected)."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.sums = np.zeros((len(Kind), 3, *shape))  # Of weights, logs and squares beyond noise.

    def factor(self, kind: Kind) -> tuple[Array, Array]:
        """Return exp(sum(logs) / (days + 1)), and the relative variance of one such day about it.

        That is the scatter beyond noise, with a day's worth of the prior, times 1 + 1 / (days + 1).
        """
        days, logs, squares = self.sums[kind]
        mean = logs / (days + 1)
        scatter = (np.maximum(squares - logs * mean, 0) + _PRIOR_SCATTER[kind] ** 2) / (days + 1)
        return np.exp(mean), scatter * (1 + 1 / (days + 1))

    def learn(self, kind: Kind, count: Array, expected: Array, noise: Array, known: Array) -> None:
        """`expected` is without this factor, and `noise` is an ordinary day's relative variance.

        A day counts as much as prior / (prior + noise), so a sparse series learns slowly.
        """
        prior = _PRIOR_SCATTER[kind] ** 2
        weight = known * prior / (prior + noise)
        log = np.clip(np.log((count + 0.5) / (expected + 0.5)), -2, 2)
        today = np.array([np.ones(log.shape), log, log**2 - noise])
        self.sums[kind] = (1 - (1 - _KEEP) * weight) * self.sums[kind] + weight * today
