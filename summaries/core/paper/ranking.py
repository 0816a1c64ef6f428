"""The posts that best stand for a set (TNT step 17)."""

from collections.abc import Sequence

import polars as pl

from summaries.core.paper.words import content_words
from summaries.core.vectors import by_centrality, tf_idf

TOP_POSTS = 5


def top_posts(texts: pl.Series, rows: Sequence[int]) -> list[int]:
    """Return the five of these rows nearest to their mean TF-IDF vector, nearest first."""
    if not rows:
        return []
    ranked = by_centrality(tf_idf(content_words(texts.gather(list(rows)))))
    return [rows[i] for i in ranked[:TOP_POSTS]]
