"""How topics begin."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from detection.core.topics import sparse
from detection.core.topics.window import CHATTER, Window

SEED_COSINE = 0.25
POSTS_INDEXED_A_TERM = 32


def seed(window: Window) -> None:
    """Join each post that has no topic to its nearest such post, and make the groups topics.

    They join if shared IDF / sqrt(one's IDF * the other's) is at least 0.25. The index keeps each
    term's latest posts only, so a common term costs no more than a rare one.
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
