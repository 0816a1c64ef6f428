"""How topics begin, merge and split. One rule, free of scale, decides both of the last two:

two groups of posts are one topic if their likeness to each other is at least 0.6 of the cohesion of
the looser. So a tight group, such as one headline's variants, joins the event that it is about.
"""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from detection.core.topics import sparse
from detection.core.topics.sparse import Flags, Floats, Ints
from detection.core.topics.window import CHATTER, Window

SAME_TOPIC = 0.6
SEED_COSINE = 0.25
POSTS_INDEXED_A_TERM = 32
MERGE_PASSES = 4
SPLITS_TRIED = 4
MIN_SPLIT_POSTS = 10
SAME_PLACE = 0.25
PLACED = 0.2
PSPLIT = 1


def seed(window: Window) -> None:
    """Join each post that has no topic to its nearest such post, and make the groups topics.

    The index keeps each term's latest posts only, so a common term costs no more than a rare one.
    """
    free = np.flatnonzero((window.labels <= CHATTER) & ~window.is_short)
    terms = window.terms[free]
    parts = window.weights[terms.indices] / sparse.by_cell(terms, window.post_weights[free])
    vectors = sparse.with_values(terms, np.sqrt(parts))
    index = vectors.T.tocsr()
    later_posts = sparse.by_cell(index, index.indptr[1:]) - np.arange(index.nnz)
    cosines = vectors @ sparse.only(index, later_posts <= POSTS_INDEXED_A_TERM)
    cosines.data[cosines.indices == sparse.rows_of(cosines)] = 0
    nearest, cosine = sparse.row_best(cosines, cosines.data)
    linked = np.flatnonzero(cosine >= SEED_COSINE)
    _, groups = connected_components(sparse.from_cells(linked, nearest[linked], cosines.shape))
    seeded = np.bincount(groups)[groups] > 1
    distinct, numbers = np.unique(groups[seeded], return_inverse=True)
    window.labels[free[seeded]] = window.topics.start(len(distinct))[numbers]


def merge(window: Window) -> None:
    """Move each topic into the nearest larger one that it is the same as."""
    for _ in range(MERGE_PASSES):
        totals = window.totals()
        cohesion, sizes = totals.cohesion, totals.sizes
        repeated = sparse.only(totals.counts, totals.counts.data > 1)
        shares = repeated.data / sparse.by_cell(repeated, sizes)
        weighted = sparse.with_values(repeated, shares * window.weights[repeated.indices])
        pairs = weighted @ sparse.with_values(repeated, shares).T
        pairs = sparse.only(pairs, pairs.data >= window.min_likeness)
        one, other = sparse.rows_of(pairs), pairs.indices
        rank = sizes - np.arange(len(sizes)) * 1e-6
        is_allowed = (rank[one] < rank[other]) & (one != CHATTER) & (other != CHATTER)
        own_likeness = np.minimum(cohesion[one], cohesion[other])
        is_same = is_allowed & (pairs.data >= SAME_TOPIC * own_likeness)
        is_same[is_same] = ~_are_elsewhere(window, sparse.with_values(repeated, shares), one[is_same], other[is_same])
        nearest, nearness = sparse.row_best(
            pairs, is_same * pairs.data / np.sqrt(cohesion[other] + 1e-9)
        )
        # A topic waits for the next pass if the one that it would join is itself moving.
        moves = (nearness > 0) & (nearness[nearest] <= 0)
        if not moves.any():
            return
        window.merge(np.where(moves, nearest, np.arange(len(sizes))))


def _are_elsewhere(window: Window, shares: csr_array, one: Ints, other: Ints) -> Flags:
    places = sparse.only(shares, window.is_place[shares.indices])
    own = sparse.row_sums(places, places.data**2)
    return _differ(places[one].multiply(places[other]).sum(axis=1), np.minimum(own[one], own[other]))


def _differ(shared: Floats, own: Floats) -> Flags:
    return (own >= PLACED) & (shared < SAME_PLACE * own)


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

    def mean_likeness(one: Floats, other: Floats, pairs: Floats) -> Floats:
        shared = one * other * window.weights[counts.indices]
        return sparse.row_sums(counts, shared) / np.maximum(pairs, 1)

    lowest, leaves = np.full(how_many, SAME_TOPIC), np.zeros(len(posts), bool)
    for rank in range(SPLITS_TRIED):
        holds = held @ (ranks == rank).astype(np.float32)
        a, n = holds @ held, np.bincount(topics, holds, how_many).astype(float)
        b, m = counts.data - a, sizes - n
        own = np.minimum(mean_likeness(a, a - 1, n * (n - 1)), mean_likeness(b, b - 1, m * (m - 1)))
        ratio = mean_likeness(a, b, n * m) / np.maximum(own, 1e-9)
        P = lambda x, y, p: sparse.row_sums(counts, x * y * window.is_place[counts.indices]) / np.maximum(p, 1)
        if PSPLIT: ratio = np.where(_differ(P(a, b, n * m), np.minimum(P(a, a, n * n), P(b, b, m * m))), ratio / 10, ratio)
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
