"""Each series' level, from a blend of memories that its own history chooses."""

import numpy as np

from detection.core.calibrated.tails import Array

HALF_LIVES_DAYS = np.array([2.5, 6, 16, 90])
_KEEP = 0.5 ** (1 / HALF_LIVES_DAYS)[:, None, None]
_LAG = 1 / (1 - _KEEP)
# The two shortest memories also come with a trend, read from their lead over the next longest.
_TREND = _LAG[:2] / (_LAG[1:3] - _LAG[:2])
# Short memories must earn their place: they also learn an outbreak while it is being judged.
_PRIOR = np.log([1, 6, 60, 30, 0.3, 0.3])[:, None, None]
_KEEP_LOSS = 0.5 ** (1 / 30)
# The mean record of a series' peers counts as this many records of its own, at most.
_PEER_RECORDS = 4


class Level:
    """Discounted posts over discounted exposure, for each half-life.

    The forecasts are averaged with weights prior * exp(-loss), where the loss is half the
    discounted sum of squared standardised errors: our form of dynamic model averaging (Raftery et
    al. 2010).
    """

    def __init__(self, shape: tuple[int, int]) -> None:
        self.posts = np.zeros((len(_KEEP), *shape))
        self.exposure = np.ones((len(_KEEP), *shape))
        self.squared_weight = np.ones((len(_KEEP), *shape))
        self.loss = np.zeros((len(_PRIOR), *shape))

    def begin(self, series: Array, posts: Array, exposure: Array, ages: Array) -> None:
        """Start these series from days (rows) of those ages; an unknown day has no exposure."""
        weight = _KEEP ** ages[:, None]
        self.posts[:, series] = (weight * posts).sum(axis=1)
        self.exposure[:, series] = (weight * exposure).sum(axis=1)
        self.squared_weight[:, series] = (weight**2 * exposure).sum(axis=1)
        self.loss[:, series] = 0

    def forget(self, series: Array, posts: Array, exposure: Array) -> None:
        """Leave these series only today to go by."""
        self.begin(series, posts[None, series], exposure[None, series], np.zeros(1))

    @property
    def doubt(self) -> Array:
        """The level's relative variance, even if it never changes."""
        doubt: Array = 1 / (self.posts[-1] + 0.5)
        return doubt

    def candidates(self) -> Array:
        """Each memory's (posts + 1) / (exposure + 1 / longest), then the two with a trend.

        The longest is (posts + 1/2) / exposure: Jeffreys' prior keeps an empty series above 0.
        """
        longest = (self.posts[-1] + 0.5) / self.exposure[-1]
        levels = (self.posts + 1) / (self.exposure + 1 / longest)
        levels[-1] = longest
        lead = np.clip(levels[:2] / levels[1:3], 0.5, 2)
        return np.concatenate([levels, levels[:2] * lead**_TREND])

    def blend(self, candidates: Array) -> tuple[Array, Array]:
        """Return the level, and the exposure that an unweighted mean as precise would have."""
        peers = min(self.loss.shape[2] - 1, _PEER_RECORDS) * self.loss.mean(axis=2, keepdims=True)
        credit = _PRIOR - self.loss - peers
        weight = np.exp(credit - credit.max(axis=0))
        weight /= weight.sum(axis=0)
        noise = np.sqrt(self.squared_weight) / self.exposure
        spread = (weight[:-2] * noise).sum(axis=0) + (weight[-2:] * noise[:2]).sum(axis=0)
        return (weight * candidates).sum(axis=0), spread**-2

    def learn(self, posts: Array, exposure: Array, weight: Array, squared_errors: Array) -> None:
        """sum = (1 - (1 - keep) weight) sum + weight * today: a day of no weight ages nothing."""
        keep = 1 - (1 - _KEEP) * weight
        self.posts = keep * self.posts + weight * posts
        self.exposure = keep * self.exposure + weight * exposure
        self.squared_weight = keep**2 * self.squared_weight + weight**2 * exposure
        self.loss = _KEEP_LOSS * self.loss + np.minimum(squared_errors, 25) / 2
