"""Each series' weekday factors, shrunk towards those of its peers."""

import numpy as np

from detection.core.calibrated.tails import Array

_KEEP = 0.5 ** (1 / 26)  # A half-life of 26 weeks.


class Week:
    """Posts seen on each weekday, over those that the level alone expected."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.posts = np.zeros((7, *shape))
        self.expected = np.zeros((7, *shape))

    def factors(self, dispersion: Array) -> tuple[Array, Array]:
        """Return the seven factors, which average 1, and the relative variance of each.

        The peers' pooled ratio is shrunk towards 1, and each series' own towards that, by the
        share of their scatter that is not sampling noise (James and Stein).
        """
        seen = (self.posts + 1e-6) / dispersion
        due = (self.expected + 1e-6) / dispersion
        due *= (seen.sum(axis=0) + 1) / (due.sum(axis=0) + 1)
        all_due = due.sum(axis=2, keepdims=True)
        lift = seen.sum(axis=2, keepdims=True) / all_due - 1
        gain = _gain(_scatter(lift, all_due, axis=(0,), noise=1.5), all_due)
        pooled = np.maximum(1 + gain * lift, 0.02)
        doubt = gain / (all_due * pooled)
        due *= pooled
        lift = seen / due - 1
        scatter = np.maximum(
            _scatter(lift, due, axis=(0, 2), noise=1.0), _scatter(lift, due, axis=(0,), noise=2.5)
        )
        gain = _gain(scatter, due)
        factors = np.maximum(pooled * (1 + gain * lift), 0.02)
        return factors / factors.mean(axis=0), gain / due + (1 - gain) * doubt

    def learn(self, weekday: int, posts: Array, expected: Array, weight: Array) -> None:
        keep = 1 - (1 - _KEEP) * weight
        self.posts[weekday] = keep * self.posts[weekday] + weight * posts
        self.expected[weekday] = keep * self.expected[weekday] + weight * expected


def _scatter(lift: Array, due: Array, *, axis: tuple[int, ...], noise: float) -> Array:
    """sum(lift² due - noise * 6 / 7) / sum(due): the lifts' variance beyond that of chance."""
    beyond = (lift * lift * due - noise * 6 / 7).sum(axis=axis, keepdims=True)
    scatter: Array = np.maximum(beyond, 0) / due.sum(axis=axis, keepdims=True)
    return scatter


def _gain(scatter: Array, due: Array) -> Array:
    """scatter / (scatter + 1 / due): the share of a lift that is believed."""
    gain: Array = scatter * due / (scatter * due + 1)
    return gain
