"""The shift that a day brings to a whole family of series, such as one group in every area.

The method is ours: a ratio of sums that leaves each series out, shrunk by empirical Bayes.
"""

import numpy as np

from detection.core.calibrated.tails import Array

_KEEP = 0.5 ** (1 / 60)
# The share of a day's shift that is expected to last.
_PERSISTENCE = 0.3
# No shift is even: a series' own differs from it by about this share, on the log scale.
_UNEVENNESS = 0.3
_CLIP = 2.0


class Peers:
    """Each row of the arrays is a family."""

    def __init__(self, families: int) -> None:
        self.drift = np.ones((families, 1))
        self.squares = np.full((families, 1), 0.01)
        self.days = np.full((families, 1), 4.0)

    @property
    def usual_shift(self) -> Array:
        """The standard deviation of ordinary days' shifts."""
        deviation: Array = np.sqrt(np.maximum(self.squares / self.days, 1e-5))
        return deviation

    def shift(
        self, counts: Array, expected: Array, dispersion: Array, most: float = np.inf
    ) -> tuple[Array, Array]:
        """Return each series' factor, as its peers alone show it, and its relative variance.

        It is the others' sum(count / dispersion) / sum(expected / dispersion), shrunk towards 1.
        Counts are first clipped 2 deviations from the family's ratio (Huber 1964), so that an
        outbreak in some does not excuse it in others. A series with nothing expected takes no part.
        """
        factor = _median_ratio(counts, expected)
        for _ in range(2):
            mean = expected * factor
            room = 0.5 + _CLIP * np.sqrt(dispersion * mean + mean**2 * _uneven(factor))
            seen = np.clip(counts, mean - room, mean + room) / dispersion
            due = expected / dispersion
            all_seen, all_due = seen.sum(axis=1, keepdims=True), due.sum(axis=1, keepdims=True)
            factor = (all_seen + 0.5) / (all_due + 0.5)
        # What a family of one or two does is their own doing, and for their levels to learn.
        members = all_due**2 / ((due**2).sum(axis=1, keepdims=True) + 1e-12)
        self._today = all_seen, all_due, np.clip(members / 2 - 1, 0, 1)
        factor, variance = self._shrink(all_seen - seen, all_due - due)
        factor = np.minimum(factor, most)
        return factor, variance + _uneven(factor)

    def learn(self, weight: Array) -> None:
        """From the day last given to `shift`: drift *= factor^0.3, clipped at two usual shifts.

        The usual shift's variance is the discounted mean of (seen / due - 1)² - 1 / due.
        """
        seen, due, is_family = self._today
        weight = weight * is_family
        due = due + 1e-6
        usual = self.usual_shift
        noisy = usual**2 + 1 / due
        # A day tells as much about the variance as the shift's share of its scatter, squared.
        told = weight * ((usual**2 + 0.01) / (noisy + 0.01)) ** 2
        square = np.minimum((seen / due - 1) ** 2, 9 * noisy) - 1 / due
        step = np.clip(np.log(self._shrink(seen, due)[0]), -_CLIP * usual, _CLIP * usual)
        self.drift = self.drift * np.exp(weight * _PERSISTENCE * step)
        keep = 1 - (1 - _KEEP) * told
        self.squares, self.days = keep * self.squares + told * square, keep * self.days + told

    def _shrink(self, seen: Array, due: Array) -> tuple[Array, Array]:
        """1 + gain * lift, where lift = seen / due - 1 and gain = signal / (signal + 1 / due).

        The signal is the usual shift's variance, or the part of lift² that is far beyond noise. So
        an ordinary shift is shrunk, and a great one is taken as it is.
        """
        noise = 1 / np.maximum(due, 1e-9)
        lift = (seen - due) * noise
        ordinary = self.usual_shift**2 * self._today[2]
        signal = np.maximum(ordinary, lift**2 - 6 * noise * np.maximum(1 + lift, 1))
        gain = signal / (signal + noise)
        factor = np.maximum(1 + gain * lift, 0.01)
        return factor, gain * noise / np.maximum(factor, 1)


def _uneven(factor: Array) -> Array:
    """min(0.3 log factor, 0.5)²: the relative variance of one series about a shared shift."""
    variance: Array = np.minimum(_UNEVENNESS * np.log(factor), 0.5) ** 2
    return variance


def _median_ratio(counts: Array, expected: Array) -> Array:
    """The median of (count + 1) / (expected + 1), with votes of expected / (expected + 1).

    "No change" has one vote too, so no series moves it alone.
    """
    one = np.ones((len(counts), 1))
    ratios = np.hstack([(counts + 1) / (expected + 1), one])
    order = np.argsort(ratios, axis=1)
    votes = np.take_along_axis(np.hstack([expected / (expected + 1), one]), order, axis=1)
    votes = votes.cumsum(axis=1)
    middle = (votes < votes[:, -1:] / 2).sum(axis=1, keepdims=True)
    return np.take_along_axis(ratios, np.take_along_axis(order, middle, axis=1), axis=1)
