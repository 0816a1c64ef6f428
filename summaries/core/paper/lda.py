"""Search terms by Latent Dirichlet Allocation: what Thapen et al. (2016) compare TNT's with."""

from collections.abc import Set

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix
from sklearn.decomposition import LatentDirichletAllocation

from summaries.core.paper.words import terms_by_post

TOPICS = 3  # The paper gives no number.
TERMS = 4  # As many as TNT has.


def lda_terms(gist: pl.Series, common_words: Set[str]) -> list[str]:
    """Return the likeliest words and pairs of the gist's largest topic, from TNT's vocabulary."""
    is_common = pl.col("term").str.split(" ").list.eval(pl.element().is_in(list(common_words)))
    used = terms_by_post(gist).filter(~is_common.list.any(), pl.len().over("term") > 1)
    if used.is_empty():
        return []
    terms, column = np.unique(used["term"].to_numpy(), return_inverse=True)
    counts = csr_matrix((np.ones(len(used)), (used["row"].to_numpy(), column)))
    topics = LatentDirichletAllocation(TOPICS, random_state=0).fit(counts).components_
    largest = topics[topics.sum(axis=1).argmax()]
    return [str(terms[n]) for n in np.argsort(-largest.round(6), kind="stable")[:TERMS]]
