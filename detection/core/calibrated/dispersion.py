"""How much more than a Poisson count each series varies, and how long its swings last."""

import numpy as np

from detection.core.calibrated.tails import Array

_KEEP = 0.5 ** (1 / 60)
_SIZE_CLASSES = np.log([0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000, 3000, 10_000])
# Before a class of series shows otherwise, their dispersions differ by about this share.
_PRIOR_SCATTER = 0.3
# Under about this many posts a day, a series varies because posts come in clumps.
_SPARSE_POSTS = 10


class Dispersion:
    """Discounted squared errors over discounted expected posts: Pearson's estimate."""

    def __init__(self, shape: tuple[int, int]) -> None:
        self.squares = np.ones(shape)
        self.expected = np.ones(shape)
        self.days = np.ones(shape)
        self.squared_days = np.ones(shape)
        self.products = np.zeros(shape)
        self.last_error = np.zeros(shape)

    def begin(self, series: Array, dispersion: Array, mean: Array, freedom: Array) -> None:
        self.expected[series] = mean * freedom
        self.squares[series] = dispersion * mean * freedom
        self.days[series] = self.squared_days[series] = freedom
        self.products[series] = self.last_error[series] = 0

    def estimate(self, ready: Array, lends: Array | bool = True) -> tuple[Array, Array]:
        """Return variance / mean, at least 1, and its degrees of freedom.

        It is usual + gain (own - usual), where `usual` is that of series of its size and gain =
        scatter / (scatter + noise): empirical Bayes. So a sparse or young series borrows what it
        cannot learn, from those that `lends` marks.
        """
        mean, own = self.expected / self.days, self.squares / self.expected
        days = self.days**2 / self.squared_days
        size = np.where(ready, np.searchsorted(_SIZE_CLASSES, np.log(mean)) + 1, 0)

        def class_sum(values: Array) -> Array:
            lent = values * lends
            sums: Array = np.bincount(size.ravel(), lent.ravel())[size] + values - lent
            return sums

        members = class_sum(np.ones(size.shape))
        usual = np.maximum(class_sum(own * days) / class_sum(days), 1)
        kurtosis = np.minimum((6 * usual * (usual - 1) + 1) / (usual * mean), 4 + 1 / mean)
        noise = (2 + kurtosis) / days
        beyond = np.maximum(class_sum((own / usual - 1) ** 2 - noise * (1 - 1 / members)), 0)
        scatter = (beyond + _PRIOR_SCATTER**2) / members
        gain = scatter / (scatter + noise)
        freedom = days / (gain + (1 - gain) / members)
        return np.maximum(usual + gain * (own - usual), 1), freedom

    def at(self, expected: Array, dispersion: Array) -> Array:
        """1 + (dispersion - 1) * (expected + 10) / (usual mean + 10).

        A busy series swings by a share of its level, as a negative binomial of one size does. A
        sparse one's clumps do not grow with its level, so it can still be heard after a spike.
        """
        usual = self.expected / self.days
        growth = np.maximum((expected + _SPARSE_POSTS) / (usual + _SPARSE_POSTS), 0.5)
        scaled: Array = 1 + (dispersion - 1) * growth
        return scaled

    def correlation(self) -> Array:
        """Return that of one day's error with the next, less 2 / sqrt(days), from 0 to 0.8.

        A series' own record loses 2.5 where its row's loses 2, since outbreaks also leave one.
        """
        days = self.days.sum(axis=1, keepdims=True)
        pooled = self.products.sum(axis=1, keepdims=True) / days - 2 / np.sqrt(days)
        own = self.products / self.days - 2.5 / np.sqrt(self.days)
        proven: Array = np.clip(np.maximum(own, pooled), 0, 0.8)
        return proven

    def learn(self, error: Array, dispersion: Array, expected: Array, weight: Array) -> None:
        """`error` is in deviations, of a variance that assumed `dispersion`."""
        keep = 1 - (1 - _KEEP) * weight
        self.squares = keep * self.squares + weight * error**2 * dispersion * expected
        self.expected = keep * self.expected + weight * expected
        self.days = keep * self.days + weight
        self.squared_days = keep**2 * self.squared_days + weight**2
        self.products = keep * self.products + weight * error * self.last_error
        self.last_error = weight * error
