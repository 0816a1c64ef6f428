"""TF-IDF vectors of unit length, so that a dot product is a cosine."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix


def tf_idf(documents: Sequence[list[str]]) -> csr_matrix:
    """Return a row for each document, with weights tf * (1 + ln((1 + n) / (1 + df)))."""
    # Imported here because it takes a second, and most commands summarise nothing.
    from sklearn.feature_extraction.text import TfidfVectorizer

    if not any(documents):
        return csr_matrix((len(documents), 1))
    return TfidfVectorizer(analyzer=list).fit_transform(documents)


def by_centrality(vectors: csr_matrix) -> list[int]:
    """Return the row numbers by cosine similarity to the mean vector, nearest first."""
    similarity = vectors @ np.asarray(vectors.mean(axis=0)).ravel()
    return [int(row) for row in np.argsort(-similarity.round(12), kind="stable")]
