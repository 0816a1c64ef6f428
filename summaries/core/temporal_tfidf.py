"""Temporal TF-IDF: the terms and posts that best tell each time frame of a topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import csr_array

from detection.core.text.copies import copies
from detection.core.topics import sparse, terms

TOP_TERMS = 5
TOP_POSTS = 2
_SAME_NEWS = 0.5  # A post with this share of its terms in one already shown adds nothing.


@dataclass(frozen=True)
class Digest:
    terms: list[tuple[str, int]]  # As written, with how many of the frame's posts hold it.
    rows: list[int]


def weights(frequencies: csr_array) -> csr_array:
    """Return w = f * log(1 + N / N_j) / norm for each document (row) and term (column).

    Eq. 1 of Alsaedi et al. (2016). A document is one cluster's posts in one time frame, N is the
    number of documents and N_j of those with the term. So no knowledge of all posts is needed.
    """
    holders = np.bincount(frequencies.indices)[frequencies.indices]
    raw = frequencies.data * np.log1p(frequencies.shape[0] / holders)
    norms = np.sqrt(sparse.row_sums(frequencies, raw**2))
    return sparse.with_values(frequencies, raw / sparse.by_cell(frequencies, norms))


def digests(
    texts: pl.Series, documents: sparse.Ints, wanted: Sequence[int], *, is_best: bool
) -> list[Digest]:
    """Tell each wanted document, given the document of each text.

    The paper takes the post with the most weight, which is often just the longest. `best` divides
    by the root of its length, counts copies once, and does not repeat what it has shown.
    """
    held = terms.bags(texts).terms
    counted = documents
    if is_best:
        versions = pl.DataFrame({"document": documents, "text": copies(texts)})
        is_first = versions.select(pl.struct(pl.all()).is_first_distinct()).to_series()
        counted = np.where(is_first.to_numpy(), documents, -1)
    weighted = weights(sparse.pooled(held, counted, int(documents.max()) + 1))
    spellings = terms.spellings(texts.filter(np.isin(documents, wanted)))
    shown: list[set[int]] = []
    told = []
    for document in wanted:
        rows, of_document = np.flatnonzero(documents == document), weighted[[document]]
        posts = held[rows]
        scores = (posts @ of_document.T).toarray().ravel()
        scores /= np.sqrt(np.diff(posts.indptr).clip(1)) if is_best else 1
        ranked = rows[np.argsort(-scores, kind="stable")].tolist()
        top = _fresh(ranked, held, shown) if is_best else ranked[:TOP_POSTS]
        columns = of_document.indices[np.lexsort((of_document.indices, -of_document.data))]
        counts = [(spellings[c], int(np.sum(posts.indices == c))) for c in columns[:TOP_TERMS]]
        told.append(Digest([term for term in counts if term[1] >= min(2, len(rows))], top))
    return told


def _fresh(ranked: list[int], held: csr_array, shown: list[set[int]]) -> list[int]:
    """Return the best rows that say something new, or else the best, and add them to `shown`."""
    chosen: list[int] = []
    for row in ranked:
        own = set(held.indices[held.indptr[row] : held.indptr[row + 1]].tolist())
        if all(len(own & other) < _SAME_NEWS * len(own) for other in shown):
            chosen.append(row)
            shown.append(own)
        if len(chosen) == TOP_POSTS:
            break
    return chosen or ranked[:1]
