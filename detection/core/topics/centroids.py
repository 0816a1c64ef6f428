"""Algorithm 1 of the paper, with its reversed test put right."""

import numpy as np

from detection.core.topics import sparse
from detection.core.topics.sparse import Ints
from detection.core.topics.window import CHATTER, UNPLACED, Window

TAU = 0.08


def join_nearest(window: Window, tau: float = TAU) -> None:
    """Put each post in turn in the cluster with the nearest centroid, or in a new one.

    It joins if the cosine of their TF-IDF vectors is at least tau. The paper gives no value for it.
    """
    terms, counts = window.terms, window.topics.counts
    squares = window.weights**2
    weighted = sparse.with_values(terms, squares[terms.indices])
    with_settled, with_open = (weighted @ counts.T).tocsr(), (weighted @ terms.T).tocsr()
    own = terms @ squares
    known, room = len(window.topics), len(window.topics) + len(own)
    lengths = np.zeros(room)  # Squared, of each cluster's sum.
    lengths[:known] = sparse.row_sums(counts, counts.data**2 * squares[counts.indices])
    labels: Ints = np.full(len(own), UNPLACED)
    for post in range(len(own)):
        earlier = slice(with_open.indptr[post], with_open.indptr[post + 1])
        dots = np.bincount(
            labels[with_open.indices[earlier]] + 1, with_open.data[earlier], known + 1
        )
        settled = slice(with_settled.indptr[post], with_settled.indptr[post + 1])
        dots = dots[1:].astype(float)
        dots[with_settled.indices[settled]] += with_settled.data[settled]
        cosines = dots / np.sqrt(lengths[:known] * own[post] + 1e-9)
        nearest = int(cosines.argmax())
        if nearest != CHATTER and cosines[nearest] >= tau:
            lengths[nearest] += 2 * dots[nearest]
        else:
            nearest, known = known, known + 1
        lengths[nearest] += own[post]
        labels[post] = nearest
    window.topics.start(known - len(window.topics))
    window.labels = labels
