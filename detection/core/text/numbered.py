"""Lists of strings as numbers, so that work on a string is done once however often it occurs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

Numbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Numbered:
    """A list for each text, all in one run. A place in that run is a position."""

    distinct: pl.Series
    at: Numbers  # For each position, which of `distinct` stands there.
    edges: Numbers  # Text n has the positions from edges[n] to before edges[n + 1].

    @classmethod
    def of(cls, lists: pl.Series) -> "Numbered":
        """Strings are told apart by 64-bit hashes, which group in a third of the time."""
        sizes = pl.select(pl.lit(lists).list.len().fill_null(0)).to_series().to_numpy()
        items = lists.explode(empty_as_null=False, keep_nulls=False)
        first = pl.col("position").first().over("hash")
        hashes = items.hash().to_frame("hash").with_row_index("position")
        firsts = hashes.select(first).to_series().to_numpy()
        is_first = firsts == hashes["position"].to_numpy()
        return cls(items.filter(is_first), (np.cumsum(is_first) - 1)[firsts], _edges(sizes))

    @classmethod
    def in_turn(cls, items: pl.Series, sizes: pl.Series) -> "Numbered":
        """Deal out the items, so many to each text, each under a number of its own."""
        return cls(items, np.arange(len(items)), _edges(sizes.to_numpy()))

    def __len__(self) -> int:
        return len(self.edges) - 1

    @cached_property
    def rows(self) -> Numbers:
        """For each position, its text."""
        return np.repeat(np.arange(len(self)), np.diff(self.edges))

    @cached_property
    def uses(self) -> Numbers:
        """For each of `distinct`, how often it occurs."""
        return np.bincount(self.at, minlength=len(self.distinct))

    def take(self, rows: Numbers) -> "Numbered":
        """Return these texts, with only the strings that they use."""
        at, edges = self._runs(rows)
        is_used = np.bincount(at, minlength=len(self.distinct)) > 0
        return Numbered(self.distinct.filter(is_used), (np.cumsum(is_used) - 1)[at], edges)

    def expanded(self, parts: "Numbered") -> "Numbered":
        """Put in place of each string its parts. `parts` has a list for each of `distinct`."""
        at, edges = parts._runs(self.at)
        return Numbered(parts.distinct, at, edges[self.edges])

    def where(self, is_wanted: NDArray[np.bool_] | pl.Series) -> Numbers:
        """Return the positions of some of `distinct`."""
        return np.flatnonzero(np.asarray(is_wanted, bool)[self.at])

    def beside(self, positions: Numbers, offset: int) -> Numbers:
        """Return `at` so many positions on, or -1 past the edge of the text."""
        rows, there = self.rows[positions], positions + offset
        is_inside = (self.edges[rows] <= there) & (there < self.edges[rows + 1])
        return np.where(is_inside, self.at.take(there, mode="clip"), -1)

    def count_having(self, string: str) -> int:
        return len(np.unique(self.rows[self.where(self.distinct == string)]))

    def frame(self) -> pl.DataFrame:
        """Return `row` (the text's number) and `token` for every position."""
        rows = pl.Series(self.rows, dtype=pl.UInt32)
        return pl.DataFrame({"row": rows, "token": self.distinct.gather(self.at)})

    def in_order(self) -> "Numbered":
        """Number the strings as they first occur, which is how `of` does. All must be used."""
        firsts = np.full(len(self.distinct), len(self.at))
        np.minimum.at(firsts, self.at, np.arange(len(self.at)))
        order = firsts.argsort()
        return Numbered(self.distinct[order], order.argsort()[self.at], self.edges)

    def _runs(self, rows: Numbers) -> tuple[Numbers, Numbers]:
        """Return `at` and `edges` of these texts, one after another."""
        sizes = np.diff(self.edges)[rows]
        edges = _edges(sizes)
        positions = np.repeat(self.edges[rows] - edges[:-1], sizes)
        positions += np.arange(len(positions))
        return self.at[positions], edges


def _edges(sizes: Numbers) -> Numbers:
    edges = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=edges[1:])
    return edges
