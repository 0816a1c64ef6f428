"""The Pairwise Cosine Similarity Score of Thapen et al. (2016): mean minus deviation."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix


def pcss(vectors: csr_matrix) -> float | None:
    """Return the score over every pair of unit vectors, or None if there is no pair."""
    if vectors.shape[0] < 2:
        return None
    cosines = (vectors @ vectors.T).toarray()
    return _score(cosines[np.triu_indices_from(cosines, k=1)])


def pcss_between(one: csr_matrix, other: csr_matrix) -> float:
    """Return the score over every pair with one unit vector from each set."""
    return _score((one @ other.T).toarray())


def _score(cosines: NDArray[np.float64]) -> float:
    return float(cosines.mean() - cosines.std())
