"""Which posts to ask people about, and what their answers say of two filters."""

from dataclasses import dataclass
from math import erfc, sqrt
from typing import Any

import numpy as np
import polars as pl

from detection.core.filters.linear import Flags, Scores
from detection.core.identity import stable_hash
from detection.core.text.numbered import Numbers
from detection.core.text.tokens import plain, split

# Every fifth post offered is a random one, to find what the filter is confidently wrong about.
RANDOM_EVERY = 5
# New labels after which retraining is suggested.
ROUND = 50


def digests(texts: pl.Series) -> pl.Series:
    """Return a number that copies of a text share, whatever their case, links and mentions."""
    words = split(plain(pl.col("text"))).list.join(" ")
    return stable_hash(texts.to_frame("text"), words).alias("digest")


def digest(text: str) -> int:
    return int(digests(pl.Series([text])).item())


def lessons(labels: pl.DataFrame) -> pl.Series:
    """Return a number for each `digest` and `keep`, by which a version knows what it learned."""
    return stable_hash(labels, pl.col("digest"), pl.col("keep"))


def most_informative(scores: Scores, text_digests: Numbers, labelled: int, count: int) -> list[int]:
    """Return the positions of the next distinct texts to offer, after so many were `labelled`.

    Uncertainty sampling (Lewis and Gale 1994): those nearest the boundary come first.
    """
    shuffled = np.unique(text_digests, return_index=True)[1]
    doubtful = shuffled[np.argsort(abs(scores[shuffled]), kind="stable")]
    at_random, by_doubt = iter(shuffled.tolist()), iter(doubtful.tolist())
    chosen: list[int] = []
    for turn in range(labelled + 1, labelled + 1 + min(count, len(shuffled))):
        source = by_doubt if turn % RANDOM_EVERY else at_random
        chosen.append(next(position for position in source if position not in chosen))
    return chosen


@dataclass(frozen=True)
class Marks:
    """A filter's verdicts against people's."""

    rightly_kept: int
    wrongly_kept: int
    rightly_dropped: int
    wrongly_dropped: int

    @classmethod
    def of(cls, kept: Flags, truth: Flags) -> "Marks":
        cases = kept & truth, kept & ~truth, ~kept & ~truth, ~kept & truth
        return cls(*(int(case.sum()) for case in cases))

    @property
    def right(self) -> int:
        return self.rightly_kept + self.rightly_dropped

    @property
    def wrong(self) -> int:
        return self.wrongly_kept + self.wrongly_dropped

    @property
    def macro_f1(self) -> float:
        """The mean F1 of the classes that occur."""
        hits = [n for n in (self.rightly_kept, self.rightly_dropped) if n + self.wrong]
        return sum(2 * n / (2 * n + self.wrong) for n in hits) / len(hits)


@dataclass(frozen=True)
class Trial:
    """A new filter and the current one, on labels that neither had learned."""

    new: Marks
    current: Marks
    disagreements: int

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "Trial":
        return cls(Marks(**fields["new"]), Marks(**fields["current"]), fields["disagreements"])

    @property
    def labels(self) -> int:
        return self.new.right + self.new.wrong

    @property
    def outcome(self) -> str:
        """`better`, `worse` or `unclear`, by McNemar's test, corrected for continuity, at 5%."""
        lead = self.new.right - self.current.right
        if not lead or erfc((abs(lead) - 1) / sqrt(2 * self.disagreements)) > 0.05:
            return "unclear"
        return "better" if lead > 0 else "worse"
