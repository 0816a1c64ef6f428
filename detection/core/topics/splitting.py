"""Parting a topic that has taken in two happenings, which would not merge if they met."""

import numpy as np
from scipy.sparse import csr_array

from detection.core.topics import sparse
from detection.core.topics.assign import SURE_POSTS
from detection.core.topics.merging import disagree, likeness_needed
from detection.core.topics.sparse import Flags, Floats, Ints
from detection.core.topics.window import CHATTER, Window

SPLITS_TRIED = 4
MIN_SPLIT_POSTS = 10


def split(window: Window) -> None:
    """Part a topic's open posts by whether they hold a term, if that gives two different topics.

    They differ if the likeness between them is under what a merge needs. The four terms with the
    highest IDF * min(posts with it, posts without) are tried.
    """
    sizes, how_many = window.open_sizes(), len(window.topics)
    is_large = sizes >= 2 * MIN_SPLIT_POSTS
    is_large[CHATTER] = False
    if not is_large.any():
        return
    counts, terms, topics = window.open_counts(), window.terms, np.maximum(window.labels, CHATTER)
    counts = sparse.only(counts, (counts.data > 1) & sparse.by_cell(counts, is_large))
    weights, is_trigger = window.weights[counts.indices], window.is_trigger[counts.indices]
    evenness = np.minimum(counts.data, sparse.by_cell(counts, sizes) - counts.data) * weights
    # From here on, a column is a cell of `counts`: one term in one topic.
    numbers = window.crossing.look_up(sparse.with_values(counts, np.arange(counts.nnz) + 1), topics)
    held = sparse.only(sparse.with_values(terms, numbers), numbers > 0)
    cells = np.ones(held.nnz, np.float32), held.data.astype(np.int32) - 1, held.indptr
    held = csr_array(cells, shape=(len(topics), counts.nnz))
    holders = held.T

    def likeness(one: Floats, other: Floats, pairs: Floats, weights: Floats | Flags) -> Floats:
        return sparse.row_sums(counts, one * other * weights) / np.maximum(pairs, 1)

    lowest, leaves = np.ones(how_many), np.zeros(len(topics), bool)
    for _ in range(SPLITS_TRIED):
        tried, is_tried = sparse.highest_cells(counts, evenness), np.zeros(counts.nnz, np.float32)
        is_tried[tried], evenness[tried] = evenness[tried] >= 0, -1
        holds = held @ is_tried
        a, n = holders @ holds, np.bincount(topics, holds, how_many).astype(float)
        b, m = counts.data - a, sizes - n
        pairs = (a, a - 1, n * (n - 1)), (b, b - 1, m * (m - 1)), (a, b, n * m)
        within_a, within_b, between = (likeness(*pair, weights) for pair in pairs)
        ratio = between / np.maximum(likeness_needed(within_a, within_b), 1e-9)
        are_two_kinds = disagree(*(likeness(*pair, is_trigger) for pair in pairs))
        ratio[are_two_kinds & (np.minimum(n, m) >= SURE_POSTS)] /= 2
        is_better = (ratio < lowest) & (np.minimum(n, m) >= MIN_SPLIT_POSTS)
        lowest[is_better] = ratio[is_better]
        leaves = np.where(is_better[topics], holds > 0, leaves)
    if leaves.any():
        _part(window, leaves, np.flatnonzero(lowest < 1))


def _part(window: Window, side: Flags, parted: Ints) -> None:
    """Start a topic for one side of each of these: the side less like its settled posts."""
    posts = np.flatnonzero(np.isin(window.labels, parted))
    side = side[posts]
    numbers = np.searchsorted(parted, window.labels[posts])
    halves = 2 * numbers + side
    counts = sparse.pooled(window.terms[posts], halves, 2 * len(parted))
    shared = counts.multiply(window.topics.counts[np.repeat(parted, 2)]) @ window.weights
    sizes = np.bincount(halves)
    claim = (shared / sizes + 1e-6 * sizes).reshape(-1, 2)
    leaves = side != claim.argmax(axis=1)[numbers]
    window.labels[posts[leaves]] = window.topics.start(len(parted))[numbers[leaves]]
