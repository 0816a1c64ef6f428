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
# A signature is in so many texts that are each posted by so many people, and in few others.
_SIGNED_TEXTS, _SIGNERS, _SIGNED_SHARE = 3, 3, 1 / 3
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
    words, scopes = _Words.of(tokenise(texts)), np.zeros(len(texts), np.int64)
    return _copies(words, _shared_runs(words, scopes), scopes)


def copies_and_signatures(
    texts: pl.Series, people: Numbers, scopes: Numbers
) -> tuple[Numbers, Numbers]:
    """Return `copies`, and a number that the texts with one signature share, or else -1.

    A campaign hands out many texts that end alike, in a slogan or a leader's name. So a signature
    is a run of 4 words in 3 or more texts that 3 or more people have each posted, if those are a
    third of all the texts that hold it. Texts of different scopes are never compared.
    """
    words = _Words.of(tokenise(texts))
    runs = _shared_runs(words, scopes)
    text = _copies(words, runs, scopes)
    posted = pl.DataFrame({"text": text, "person": people}).unique()["text"].to_numpy()
    is_handed_out = np.bincount(posted, minlength=len(text)) >= _SIGNERS
    holders = text[runs["row"].to_numpy()]
    held = pl.DataFrame({"run": runs["run"], "text": holders, "out": is_handed_out[holders]})
    signed = (
        held.filter(pl.col("run").is_in(pl.col("run").filter("out").implode()))
        .unique()
        .with_columns(texts=pl.len().over("run"), out=pl.sum("out").over("run"))
        .filter(pl.col("out") >= _SIGNED_TEXTS, pl.col("out") >= _SIGNED_SHARE * pl.col("texts"))
        .sort("texts", "run", descending=True)
        .unique("text", keep="first")
    )
    signature = np.full(len(text), -1)
    signature[signed["text"].to_numpy()] = signed["run"].rank("dense").to_numpy()
    return text, signature[text]


def _shared_runs(words: _Words, scopes: Numbers) -> pl.DataFrame:
    """Return the runs that occur twice in a scope, under hashes that differ between scopes."""
    runs = words.runs(_RUN_WORDS)
    scoped = runs["run"].to_numpy() + scopes[runs["row"].to_numpy()]
    return runs.with_columns(run=scoped).filter(pl.len().over("run") > 1)


def _copies(words: _Words, runs: pl.DataFrame, scopes: Numbers) -> Numbers:
    size = len(words.lengths)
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
    covered = np.bincount(words.row[is_covered], minlength=size)
    is_copy = covered >= np.maximum(_COPIED_SHARE * words.lengths, MIN_WORDS)
    alike = pl.DataFrame({"row": np.arange(size), "wording": _wordings(words), "scope": scopes})
    pairs = pl.concat(
        [
            sources.filter(is_copy[sources["row"].to_numpy()]),
            alike.drop_nulls().select("row", source=pl.min("row").over("wording", "scope")),
        ]
    )
    graph = coo_array((np.ones(len(pairs)), pairs.to_numpy().T), shape=(size, size))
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
