"""How much each post counts: a person has one voice, and so has a text, however often copied."""

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import connected_components

from summaries.core.reading import Numbers, Reading, Weights

RUN_WORDS = 8
MIN_COPY_WORDS = 5  # Many people write "it is snowing" without copying anyone.
MIN_SHARED_RUNS = 0.4
_MIX = np.int64(0x2545F4914F6CDD1D)


def copies(reading: Reading) -> Numbers:
    """Return a number for each text, which its copies share.

    Texts are copies if they share a run of 8 words, and 40% of each one's runs occur elsewhere too
    (shingles: Broder 1997). So a petition is known with a name or a comment added. A text of 5 to 7
    words is one run.
    """
    rows, runs = word_runs(reading)
    _, run, uses = np.unique(runs, return_inverse=True, return_counts=True)
    is_shared = uses[run] > 1
    shared, total = (np.bincount(r, minlength=reading.size) for r in (rows[is_shared], rows))
    joins = is_shared & (shared >= MIN_SHARED_RUNS * total)[rows]
    nodes = reading.size + len(uses)
    edges = rows[joins], reading.size + run[joins]
    graph = csr_matrix((np.ones(joins.sum()), edges), shape=(nodes, nodes))
    return np.asarray(connected_components(graph, directed=False)[1][: reading.size], np.int64)


def people(authors: pl.Series) -> Numbers:
    """Return a number for each post's author. A post with no author is a person."""
    known = authors.rank("dense").cast(pl.Int64).fill_null(0).to_numpy()
    return np.where(known > 0, known + len(known), np.arange(len(known)))


def voices(text: Numbers, person: Numbers) -> Weights:
    """Return weights that sum to at most 1 over any text's copies, and over any person's posts."""
    share = 1 / np.bincount(text)[text]
    return np.asarray(share / np.maximum(np.bincount(person, share), 1)[person])


def word_runs(reading: Reading) -> tuple[Numbers, Numbers]:
    """Return the text and a hash of every run of words."""
    row, stem = reading.row[reading.is_word], reading.stem[reading.is_word] + 1
    later_row = np.pad(row, (0, RUN_WORDS), constant_values=-1)
    later_stem = np.pad(stem, (0, RUN_WORDS))
    hashes, length = np.zeros(len(row), np.int64), np.zeros(len(row), np.int64)
    for offset in range(RUN_WORDS):
        inside = later_row[offset : offset + len(row)] == row
        hashes = (hashes + later_stem[offset : offset + len(row)] * inside) * _MIX
        length += inside
    is_first = np.diff(row, prepend=-1) != 0
    whole = (length == RUN_WORDS) | (is_first & (length >= MIN_COPY_WORDS))
    return row[whole], hashes[whole]
