"""Which texts are copies of one another."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from xxhash import xxh3_64_intdigest

from detection.core.text.numbered import Numbered, Numbers
from detection.core.text.tokens import tokenise

# Many people write "I have a really sore throat today" without copying anyone.
MIN_WORDS = 8
_RUN_WORDS = 4
_COPIED_SHARE = 0.6
_MIX = np.int64(0x2545F4914F6CDD1D)


@dataclass(frozen=True)
class _Words:
    """The words of the texts that are long enough to be copies, all in one run.

    Links, mentions, numbers and marks are left out, since bots vary them.
    """

    row: Numbers
    hash: Numbers
    lengths: Numbers  # Of every text.

    @classmethod
    def of(cls, tokens: Numbered) -> "_Words":
        positions = tokens.where(tokens.distinct.str.contains(r"^\p{L}"))
        lengths = np.bincount(tokens.rows[positions], minlength=len(tokens))
        positions = positions[lengths[tokens.rows[positions]] >= MIN_WORDS]
        spelt = tokens.distinct.cast(pl.Binary).to_list()
        hashes = np.fromiter(map(xxh3_64_intdigest, spelt), np.uint64, len(spelt)).view(np.int64)
        return cls(tokens.rows[positions], hashes[tokens.at[positions]], lengths)

    def runs(self, words: int) -> pl.DataFrame:
        """Return the `row`, the `start` and a hash of each `run` of so many words."""
        starts = np.flatnonzero(self.row[words - 1 :] == self.row[: 1 - words])
        run = np.zeros(len(starts), np.int64)
        for offset in range(words):
            run = (run + self.hash[starts + offset]) * _MIX
        return pl.DataFrame({"row": self.row[starts], "start": starts, "run": run})


def copies(texts: pl.Series) -> Numbers:
    """Return a number for each text, below their count, which its copies share.

    A text copies an earlier one if runs of 4 words from that one cover at least 8 of its words,
    and 60% of them (shingles: Broder 1997). So a petition is known with a name filled in or a
    comment added. Each text is held against one other: the first to use most of its runs.
    """
    words = _Words.of(tokenise(texts))
    runs = words.runs(_RUN_WORDS).filter(pl.len().over("run") > 1)
    sources = (
        runs.select("row", source=pl.min("row").over("run"))
        .filter(pl.col("source") < pl.col("row"))
        .group_by("row")
        .agg(pl.col("source").mode().min())
    )
    taken = runs.join(sources, on="row").join(
        runs, left_on=["source", "run"], right_on=["row", "run"], how="semi"
    )
    is_covered = np.zeros(len(words.row), bool)
    is_covered[taken["start"].to_numpy()[:, None] + np.arange(_RUN_WORDS)] = True
    covered = np.bincount(words.row[is_covered], minlength=len(texts))
    is_copy = covered >= np.maximum(_COPIED_SHARE * words.lengths, MIN_WORDS)
    alike = pl.DataFrame({"row": np.arange(len(texts)), "wording": _wordings(words)}).drop_nulls()
    pairs = pl.concat(
        [
            sources.filter(is_copy[sources["row"].to_numpy()]),
            alike.select("row", source=pl.min("row").over("wording")),
        ]
    )
    graph = coo_array((np.ones(len(pairs)), pairs.to_numpy().T), shape=(len(texts),) * 2)
    return np.asarray(connected_components(graph, directed=False)[1], np.int64)


def wordings(tokens: Numbered) -> pl.Series:
    """Return a hash that word-for-word copies share in any batch, or null for a short text."""
    return _wordings(_Words.of(tokens))


def quotations(texts: pl.Series) -> pl.DataFrame:
    """Return the `row` and a hash of each `run` of words that nobody repeats by chance."""
    return _Words.of(tokenise(texts)).runs(MIN_WORDS)


def _wordings(words: _Words) -> pl.Series:
    runs, sums = words.runs(_RUN_WORDS), np.zeros(len(words.lengths), np.int64)
    np.add.at(sums, runs["row"].to_numpy(), runs["run"].to_numpy())
    return pl.Series(sums).scatter(np.flatnonzero(words.lengths < MIN_WORDS), None)
