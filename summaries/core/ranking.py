"""The posts that best stand for a set (TNT step 17)."""

from collections.abc import Sequence

import polars as pl

from detection.core.method import Method
from summaries.core.vectors import by_centrality, tf_idf
from summaries.core.words import content_words

TOP_POSTS = 5


def top_posts(texts: pl.Series, rows: Sequence[int], method: Method) -> list[int]:
    """Return the five of these rows nearest to their mean TF-IDF vector, nearest first."""
    if not rows:
        return []
    documents = content_words(texts.gather(list(rows)))
    ranked = by_centrality(tf_idf(documents))
    if method.skips_copied_posts:
        first_of_each: dict[frozenset[str], int] = {}
        for i in ranked:
            first_of_each.setdefault(frozenset(documents[i]), i)
        ranked = list(first_of_each.values())
    return [rows[i] for i in ranked[:TOP_POSTS]]
