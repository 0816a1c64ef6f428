"""Parting a topic that has taken in two happenings, which would not merge if they met."""

import numpy as np

from detection.core.topics import sparse
from detection.core.topics.assign import SURE_POSTS
from detection.core.topics.merging import SAME_TOPIC, disagree
from detection.core.topics.sparse import Flags, Floats, Ints
from detection.core.topics.window import Window

SPLITS_TRIED = 4
MIN_SPLIT_POSTS = 10


def split(window: Window) -> None:
    """Part a topic's open posts by whether they hold a term, if that gives two different topics.

    The terms tried are those that divide it most evenly, by weight.
    """
    sizes, how_many = window.open_sizes(), len(window.topics)
    large = np.flatnonzero(sizes[1:] >= 2 * MIN_SPLIT_POSTS) + 1
    posts = np.flatnonzero(np.isin(window.labels, large))
    if not len(posts):
        return
    terms, topics = window.terms[posts], window.labels[posts]
    counts = sparse.pooled(terms, topics, how_many)
    counts = sparse.only(counts, counts.data > 1)
    counts.sort_indices()
    lesser = np.minimum(counts.data, sparse.by_cell(counts, sizes) - counts.data)
    ranks = sparse.ranks_in_row(counts, lesser * window.weights[counts.indices])
    # From here on, a column is a cell of `counts`: one term in one topic.
    numbers = sparse.with_values(counts, np.arange(counts.nnz) + 1)
    cells = numbers[sparse.by_cell(terms, topics), terms.indices].astype(np.int32) - 1
    held = sparse.from_cells(
        sparse.rows_of(terms)[cells >= 0], cells[cells >= 0], (len(posts), counts.nnz)
    )

    def likeness(one: Floats, other: Floats, pairs: Floats, weights: Floats | Flags) -> Floats:
        return sparse.row_sums(counts, one * other * weights) / np.maximum(pairs, 1)

    weights, is_trigger = window.weights[counts.indices], window.is_trigger[counts.indices]
    lowest, leaves = np.full(how_many, SAME_TOPIC), np.zeros(len(posts), bool)
    for rank in range(SPLITS_TRIED):
        holds = held @ (ranks == rank).astype(np.float32)
        a, n = holds @ held, np.bincount(topics, holds, how_many).astype(float)
        b, m = counts.data - a, sizes - n
        pairs = (a, a - 1, n * (n - 1)), (b, b - 1, m * (m - 1)), (a, b, n * m)
        within_a, within_b, between = (likeness(*pair, weights) for pair in pairs)
        ratio = between / np.maximum(np.minimum(within_a, within_b), 1e-9)
        are_two_kinds = disagree(*(likeness(*pair, is_trigger) for pair in pairs))
        ratio[are_two_kinds & (np.minimum(n, m) >= SURE_POSTS)] /= 2
        is_better = (ratio < lowest) & (np.minimum(n, m) >= MIN_SPLIT_POSTS)
        lowest[is_better] = ratio[is_better]
        leaves = np.where(is_better[topics], holds > 0, leaves)
    if leaves.any():
        _part(window, posts, leaves, np.flatnonzero(lowest < SAME_TOPIC))


def _part(window: Window, posts: Ints, side: Flags, parted: Ints) -> None:
    """Start a topic for one side of each of these: the side less like its settled posts."""
    is_parted = np.isin(window.labels[posts], parted)
    posts, side = posts[is_parted], side[is_parted]
    numbers = np.searchsorted(parted, window.labels[posts])
    halves = 2 * numbers + side
    counts = sparse.pooled(window.terms[posts], halves, 2 * len(parted))
    shared = counts.multiply(window.topics.counts[np.repeat(parted, 2)]) @ window.weights
    sizes = np.bincount(halves)
    claim = (shared / sizes + 1e-6 * sizes).reshape(-1, 2)
    leaves = side != claim.argmax(axis=1)[numbers]
    window.labels[posts[leaves]] = window.topics.start(len(parted))[numbers[leaves]]
