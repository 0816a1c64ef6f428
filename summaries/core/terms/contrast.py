"""How far each word has risen in an event's posts, counted in voices."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import xlogy

from summaries.core.reading import Flags, Numbers, Reading, Weights

MIN_LIFT = 2.0
LARGE_EXCESS = 0.2  # A word that most posts hold cannot double.
HINT_G2 = 6.63  # p < 0.01
PROFILE_WORDS = 40
LEAST_BASELINE = 50
MAIN_SUBJECT = 0.2


@dataclass(frozen=True)
class Contrast:
    """The first `gist_size` texts are the gist, and the rest the baseline.

    `is_local` marks the baseline posts of the event's own area, if others were added to them, and
    `is_early` those of its first two weeks. `is_old` marks posts from months before, which are
    no part of it.
    """

    reading: Reading
    gist_size: int
    weight: Weights
    is_local: Flags
    is_early: Flags
    is_old: Flags

    @cached_property
    def in_gist(self) -> Weights:
        """Each text's voice if it is in the gist, and otherwise 0."""
        return np.where(np.arange(self.reading.size) < self.gist_size, self.weight, 0.0)

    @cached_property
    def in_baseline(self) -> Weights:
        return (self.weight - self.in_gist) * ~self.is_old

    @cached_property
    def voices(self) -> Weights:
        """For each stem, the gist's voices that use it."""
        return np.asarray(self.in_gist @ self.reading.holds).round(9)

    @cached_property
    def share(self) -> Weights:
        return self.voices / max(float(self.in_gist.sum()), 1)

    @cached_property
    def usual(self) -> Weights:
        """Each stem's share of the baseline, with two corrections.

        If it was surely rarer in the first weeks or, for a fifth of the gist's posts, months ago,
        that share counts: the subject of a running story is still named. If it is commoner in the
        area, that share counts: local names do not rise because posts from elsewhere were added.
        """
        holds, local = self.reading.holds, self.in_baseline * self.is_local
        overall = self.in_baseline @ holds / max(self.in_baseline.sum(), 1)
        recent = np.minimum(overall, self._at_most(self.is_early))
        recent = np.maximum(recent, (local @ holds - 1) / (local.sum() + 1))
        long_ago = np.where(self.share >= MAIN_SUBJECT, self._at_most(self.is_old), 1)
        return np.asarray(np.minimum(recent, long_ago))

    def _at_most(self, part: Flags) -> Weights:
        """Return each stem's share of these texts, raised by two deviations of a Poisson count."""
        voice = self.weight * part
        return np.asarray((np.sqrt(voice @ self.reading.holds) + 1) ** 2 / max(voice.sum(), 1))

    @cached_property
    def _before(self) -> float:
        """The baseline's voices. With hardly any, the gist's commonest words stand out."""
        return max(float(self.in_baseline.sum()), LEAST_BASELINE)

    @cached_property
    def g2(self) -> Weights:
        """Dunning's (1993) log-likelihood ratio for each stem that rose, and 0 for the others."""
        now, before = self.in_gist.sum(), self._before
        pooled = (self.voices + self.usual * before) / max(now + before, 1)
        g2 = 2 * (now * _divergence(self.share, pooled) + before * _divergence(self.usual, pooled))
        rose = (self.share >= MIN_LIFT * self.usual) | (self.share - self.usual >= LARGE_EXCESS)
        return np.where(rose, g2, 0.0).round(6)

    @cached_property
    def news_value(self) -> Weights:
        """What each stem adds to the divergence of the gist from the baseline: excess * ln lift.

        One voice is taken off, since any set of posts has words that were used once.
        """
        excess = (self.voices - 1) / max(self.in_gist.sum(), 1) - self.usual
        lift = self.share / (self.usual + 1 / (self._before + 1))
        return np.where(self.g2 >= HINT_G2, excess.clip(0) * np.log(lift.clip(1)), 0.0)

    @cached_property
    def typicality(self) -> Weights:
        """Each stem's share of the gist, less one voice, times its rarity in the baseline."""
        shared = (self.voices - 1).clip(0) / max(float(self.in_gist.sum()), 1)
        return np.asarray(shared * -np.log((self.usual + 1 / self._before).clip(max=1)))

    def risen(self, min_g2: float, min_voices: float, min_share: float) -> Numbers:
        """Return the stems that pass these tests, the most significant first."""
        passing = np.flatnonzero(
            (self.g2 >= min_g2) & (self.voices >= min_voices) & (self.share >= min_share)
        )
        return passing[np.argsort(-self.g2[passing], kind="stable")]

    def is_used(self, stem: str) -> bool:
        return any(self.voices[number] > 0 for number in self.reading.numbers([stem]))

    def shares_of(self, holders: Flags) -> tuple[float, float]:
        """Return the share of the gist's voices that these texts have, and of the baseline's."""
        now, before = (
            float(side @ holders / max(side.sum(), 1)) for side in (self.in_gist, self.in_baseline)
        )
        return now, before

    def profile(self) -> dict[str, float]:
        """Return the stems with most news value, by which events are compared."""
        best = np.argsort(-self.news_value, kind="stable")[:PROFILE_WORDS]
        values = {self.reading.stems[n]: round(float(self.news_value[n]), 4) for n in best}
        return {stem: value for stem, value in values.items() if value > 0}


def _divergence(p: Weights, q: Weights) -> Weights:
    """Return the Kullback-Leibler divergence between two coins."""
    p, q = p.clip(0, 1), q.clip(1e-12, 1 - 1e-12)
    return np.asarray(xlogy(p, p / q) + xlogy(1 - p, (1 - p) / (1 - q)))
