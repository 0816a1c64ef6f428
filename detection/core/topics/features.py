"""Measuring a topic's spatial and textual features."""

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from detection.core.geo import precision
from detection.core.geo.gazetteer import Gazetteer
from detection.core.text import sentiment
from detection.core.text.tokens import LINK, MENTION, tokenise
from detection.core.topics import sparse, terms
from detection.core.topics.verdict import Features

SAMPLE_POSTS = 500
NEAR_DUPLICATE_COSINE = 0.8
CAMPAIGN_HASHTAGS = 3
_NEIGHBOURHOOD_DEGREES = 0.02  # About 2 km.


def features(posts: pl.DataFrame, world: Gazetteer) -> Features:
    """Measure a sample of posts (`id`, `text`, `is_retweet`, `lon`, `lat`, `precision`)."""
    originals = posts.filter(~pl.col("is_retweet")).sort("id").head(SAMPLE_POSTS)
    texts, size = originals["text"], max(len(originals), 1)
    tokens, held = tokenise(texts), terms.bags(texts).terms
    tags = texts.str.to_lowercase().str.extract_all(r"#\w+").list.unique().list.sort()
    strengths = sentiment.strengths(tokens)
    triggers = sparse.row_sums(held, np.isin(held.indices, terms.trigger_columns()).astype(int))
    neighbourhood, city, country = (
        _commonest(where) / size for where in _whereabouts(originals, world)
    )
    return Features(
        neighbourhood,
        city,
        country,
        near_duplicates=_near_duplicates(held) / size,
        same_hashtags=_commonest(tags.filter(tags.list.len() >= CAMPAIGN_HASHTAGS).list.join(""))
        / size,
        retweets=int(posts["is_retweet"].sum()) / max(len(posts), 1),
        mentions=tokens.count_having(MENTION) / size,
        hashtags=int((tags.list.len() > 0).sum()) / size,
        links=tokens.count_having(LINK) / size,
        sentiment=float((strengths["positive"] - strengths["negative"]).sum()) / size,
        triggers=np.count_nonzero(triggers) / size,
    )


def _whereabouts(posts: pl.DataFrame, world: Gazetteer) -> tuple[pl.Series, pl.Series, pl.Series]:
    """Return each post's neighbourhood, town and country, or null where it is not known so well."""
    is_exact = pl.col("precision").is_in(precision.LOCAL) & (pl.col("precision") != "city")
    square = (pl.col("lon", "lat") / _NEIGHBOURHOOD_DEGREES).floor()
    squares = posts.select(pl.when(is_exact).then(pl.concat_str(square, separator=" ")))
    enclosing = world.enclosing(posts)
    return squares.to_series(), enclosing["town"], enclosing["country"]


def _commonest(values: pl.Series) -> int:
    return int(values.drop_nulls().unique_counts().to_numpy().max(initial=0))


def _near_duplicates(held: csr_array) -> int:
    """Return how many posts are left over once each set of near copies has had one."""
    if not held.nnz:
        return 0
    lengths = sparse.by_cell(held, np.diff(held.indptr))
    vectors = sparse.with_values(held, lengths**-0.5)
    cosines = vectors @ vectors.T
    alike = sparse.only(cosines, cosines.data >= NEAR_DUPLICATE_COSINE)
    return int(held.shape[0] - connected_components(alike)[0])
