"""The posts whose topics may still change, beside the term counts of those that have settled.

The likeness of two posts is the summed weight (IDF) of the terms they share. So the mean likeness
of two topics' posts is the weighted dot product of their centroids. A topic's cohesion is the mean
likeness of two different posts in it.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array, vstack

from detection.core.topics import sparse
from detection.core.topics.crossing import Crossing
from detection.core.topics.sparse import Flags, Floats, Ints

UNPLACED = -1
CHATTER = 0  # The row, and the id, of the posts that are in no topic.
# Posts that share less than this part of their weight have no more in common than any two do.
MIN_LIKENESS = 0.02


@dataclass
class Topics:
    """Row by row, the live topics. `counts` says how many of `sizes` posts hold each term."""

    ids: Ints
    counts: csr_array
    sizes: Floats
    activity: Floats  # A count of its posts that fades.
    last_days: Floats
    next_id: int = 1

    @classmethod
    def none(cls, columns: int) -> "Topics":
        ids = np.array([CHATTER])
        return cls(ids, sparse.empty(1, columns), np.zeros(1), np.ones(1), np.full(1, -np.inf))

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Ints) -> "Topics":
        figures = self.sizes[rows], self.activity[rows], self.last_days[rows]
        return Topics(self.ids[rows], self.counts[rows], *figures, self.next_id)

    def pooled(self, rows: Ints, ids: Ints) -> "Topics":
        """Return topics with these ids, each made of those for which `rows` gives its row."""
        last_days = np.full(len(ids), -np.inf)
        np.maximum.at(last_days, rows, self.last_days)
        sizes, activity = (np.bincount(rows, n).astype(float) for n in (self.sizes, self.activity))
        counts = sparse.pooled(self.counts, rows, len(ids))
        return Topics(ids, counts, sizes, activity, last_days, self.next_id)

    def extend(self, ids: Ints, counts: csr_array, sizes: Floats, day: float) -> None:
        self.ids = np.append(self.ids, ids)
        self.counts = vstack([self.counts, counts], format="csr")
        self.sizes = np.append(self.sizes, sizes)
        self.activity = np.append(self.activity, sizes)
        self.last_days = np.append(self.last_days, np.full(len(ids), day))

    def start(self, how_many: int) -> Ints:
        """Add empty topics, and return their rows."""
        new = np.arange(how_many)
        counts = sparse.empty(how_many, self.counts.shape[1])
        self.extend(self.next_id + new, counts, np.zeros(how_many), -np.inf)
        self.next_id += how_many
        return len(self) - how_many + new


@dataclass(frozen=True)
class Totals:
    """Each topic's settled and open posts together."""

    counts: csr_array
    sizes: Floats
    cohesion: Floats


@dataclass
class Window:
    terms: csr_array  # A row for each open post, in order of time. Copies count once.
    days: Floats
    is_short: Flags
    labels: Ints  # Each post's row in `topics`, or `UNPLACED`.
    topics: Topics
    weights: Floats
    chances: Floats
    is_place: Flags
    is_hashtag: Flags
    is_trigger: Flags
    merges: dict[int, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.post_weights: Floats = self.terms @ self.weights
        self.min_likeness = MIN_LIKENESS * float(self.post_weights.mean())
        self.crossing = Crossing(self.terms)
        self._by_term = self.terms.tocsc()

    def open_sizes(self) -> Ints:
        return np.bincount(self.labels + 1, minlength=len(self.topics) + 1)[1:]

    def open_counts(self) -> csr_array:
        return sparse.pooled(self._by_term, self.labels, len(self.topics))

    def totals(self) -> Totals:
        counts = self.topics.counts + self.open_counts()
        sizes = self.topics.sizes + self.open_sizes()
        return Totals(counts, sizes, self.cohesion(counts, sizes))

    def cohesion(self, counts: csr_array, sizes: Floats | Ints) -> Floats:
        """sum(IDF * n * (n - 1)) / (size * (size - 1)), where n of a topic's posts hold a term."""
        shared = self.weights.take(counts.indices) * counts.data * (counts.data - 1)
        return sparse.row_sums(counts, shared) / np.maximum(sizes * (sizes - 1), 1)

    def merge(self, into: Ints) -> None:
        """Move each topic into the row given for it, which must itself stay.

        The oldest of their ids lasts, so that a long history of posts need not be labelled again.
        """
        old, stays = self.topics, into == np.arange(len(into))
        rows, ids = (np.cumsum(stays) - 1)[into], old.ids[stays]
        np.minimum.at(ids, rows, old.ids)
        ends = old.ids != ids[rows]
        self.merges.update(zip(old.ids[ends].tolist(), ids[rows[ends]].tolist(), strict=True))
        self.topics = old.pooled(rows, ids)
        self.labels = np.append(rows, UNPLACED)[self.labels]
