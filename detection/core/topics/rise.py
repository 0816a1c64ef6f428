"""Temporal features: how far a topic stands above what is usual for its words, and on which days.

A topic's own past is no guide, since a steady theme may be found afresh every week. Its words'
past is: if they are used ten times as much as usual, a tenth of its posts were to be expected.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from scipy.sparse import csr_array

from detection.core.topics.sparse import Floats, Ints
from detection.core.topics.terms import COLUMNS

BASELINE_DAYS = 28
MIN_BASELINE_DAYS = 14
SIGNATURE_TERMS = 24
MIN_RISE = 2
MIN_DAY_VOICES = 5
MIN_PEAK_VOICES = 10
MAX_QUIET_DAYS = 2
_JUDGED_TERMS = 5
_STAPLE_TERMS = 100


@dataclass(frozen=True)
class TermCounts:
    """How many posts hold each of these terms, which are in ascending order."""

    columns: Ints
    counts: Ints

    @classmethod
    def of(cls, terms: csr_array) -> "TermCounts":
        return cls(*np.unique(terms.indices, return_counts=True))

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> "TermCounts":
        return cls(*np.frombuffer(data, "<i4").reshape(2, -1))

    def to_bytes(self) -> bytes:
        return np.array([self.columns, self.counts], "<i4").tobytes()

    def __add__(self, other: "TermCounts") -> "TermCounts":
        columns = np.union1d(self.columns, other.columns)
        return TermCounts(columns, self.at(columns) + other.at(columns))

    def at(self, columns: Ints) -> Ints:
        if not len(self.columns):
            return np.zeros(len(columns), np.int64)
        places = np.searchsorted(self.columns, columns).clip(max=len(self.columns) - 1)
        return np.where(self.columns[places] == columns, self.counts[places], 0)

    def commonest(self, how_many: int) -> "TermCounts":
        kept = np.sort(np.argsort(-self.counts, kind="stable")[:how_many])
        return TermCounts(self.columns[kept], self.counts[kept])


def signature(counts: csr_array, row: int) -> TermCounts:
    """Return the commonest terms of this topic. Each row's cells must be in order."""
    cells = slice(*counts.indptr[row : row + 2])
    held = TermCounts(counts.indices[cells], counts.data[cells].astype(np.int64))
    return held.commonest(SIGNATURE_TERMS)


def as_matrix(rows: Sequence[TermCounts]) -> csr_array:
    counts = np.concatenate([row.counts for row in rows]).astype(np.float32)
    starts = np.cumsum([0, *(len(row.columns) for row in rows)], dtype=np.int32)
    cells = counts, np.concatenate([row.columns for row in rows]), starts
    return csr_array(cells, shape=(len(rows), COLUMNS))


def baseline_days(day: date, collected: Sequence[date]) -> list[date]:
    """Return the 28 collected days before this one. A short past is filled out with later days."""
    earlier = [other for other in collected if other < day][-BASELINE_DAYS:]
    later = [other for other in collected if other > day]
    return earlier + later[: max(MIN_BASELINE_DAYS - len(earlier), 0)]


def usual_shares(
    topics: Sequence[TermCounts], day: date, today: TermCounts, baseline: Mapping[date, TermCounts]
) -> Floats:
    """Return the part of each topic's posts of the day that was to be expected.

    It is the geometric mean of (usual + 1) / (today + 1) over the topic's five commonest terms,
    weighted by their squared counts in it. If the whole collection has grown, so has the usual.
    """
    tops = [topic.commonest(_JUDGED_TERMS) for topic in topics]
    columns = np.concatenate([top.columns for top in tops])
    weights = np.concatenate([top.counts for top in tops]).astype(float) ** 2
    owners = np.repeat(np.arange(len(tops)), [len(top.columns) for top in tops])
    usual = _usual(columns, day, baseline) * _growth(day, today, baseline)
    logs = np.log(np.minimum((usual + 1) / (today.at(columns) + 1), 1))
    sums, totals = (np.bincount(owners, part, len(tops)) for part in (weights * logs, weights))
    return np.asarray(np.exp(sums / np.maximum(totals, 1)))


def _usual(columns: Ints, day: date, baseline: Mapping[date, TermCounts]) -> Floats:
    """The median count, or that of this weekday if it is higher, as for #FridayFeeling."""
    if not baseline:
        return np.zeros(len(columns))
    counts = np.array([other.at(columns) for other in baseline.values()])
    same_weekday = counts[[other.weekday() == day.weekday() for other in baseline]]
    weekly = np.quantile(same_weekday, 0.5, axis=0, method="lower") if len(same_weekday) > 1 else 0
    return np.asarray(np.maximum(np.median(counts, axis=0), weekly))


def _growth(day: date, today: TermCounts, baseline: Mapping[date, TermCounts]) -> float:
    """The median of today / usual over the 100 staple terms, at least 1; or 1 if too few tell."""
    if not baseline:
        return 1
    columns = next(iter(baseline.values())).commonest(_STAPLE_TERMS).columns
    usual = _usual(columns, day, baseline)
    staples = usual >= 3
    if staples.sum() < _STAPLE_TERMS / 4:
        return 1
    return max(float(np.median(today.at(columns[staples]) / usual[staples])), 1)


def has_risen(voices: int, usual_share: float) -> bool:
    """Whether a day has at least 5 voices, and twice those expected."""
    return voices >= MIN_DAY_VOICES and usual_share * MIN_RISE <= 1


def severity(voices: Floats, usual_shares: Floats) -> float:
    """(voices - expected) / sqrt(1 + variance), of a spell's strongest day or of all together.

    A day's variance is expected + (expected / 4)²: Poisson's, and a quarter's doubt in the mean.
    """
    expected = voices * usual_shares
    excess, variance = voices - expected, expected + (expected / 4) ** 2
    return float(max(*excess / np.sqrt(1 + variance), excess.sum() / np.sqrt(1 + variance.sum())))


def spells(days: Sequence[date]) -> Iterator[slice]:
    """Part days, in order, wherever more than two quiet ones lie between them."""
    start = 0
    for stop in range(1, len(days) + 1):
        if stop == len(days) or (days[stop] - days[stop - 1]).days > MAX_QUIET_DAYS + 1:
            yield slice(start, stop)
            start = stop
