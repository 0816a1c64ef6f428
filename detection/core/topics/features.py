"""Measuring a topic's spatial and textual features."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from detection.core.geo import precision
from detection.core.geo.gazetteer import Gazetteer
from detection.core.text import hashtags, sentiment
from detection.core.text.copies import copies
from detection.core.text.tokens import LINK, MENTION, tokenise
from detection.core.text.voices import campaigns
from detection.core.topics import sparse, terms
from detection.core.topics.verdict import Features

SAMPLE_POSTS = 500
_NEIGHBOURHOOD_DEGREES = 0.02  # About 2 km.


def features(posts: pl.DataFrame, world: Gazetteer) -> Features:
    """Measure a sample of posts (`text`, `is_retweet`, `lon`, `lat`, `precision`)."""
    originals = evenly_spaced(posts.filter(~pl.col("is_retweet")), SAMPLE_POSTS)
    texts, size = originals["text"], max(len(originals), 1)
    tokens, held = tokenise(texts), terms.bags(texts).terms
    campaign = campaigns(texts)
    strengths = sentiment.strengths(tokens)
    triggers = sparse.row_sums(held, np.isin(held.indices, terms.trigger_columns()).astype(int))
    neighbourhood, city, country = (
        _commonest(where) / size for where in _whereabouts(originals, world)
    )
    return Features(
        neighbourhood,
        city,
        country,
        near_duplicates=(len(texts) - len(np.unique(copies(texts)))) / size,
        same_hashtags=_commonest(pl.Series(campaign[campaign >= 0])) / size,
        retweets=int(posts["is_retweet"].sum()) / max(len(posts), 1),
        mentions=tokens.count_having(MENTION) / size,
        hashtags=int((hashtags.sets_in(texts).list.len() > 0).sum()) / size,
        links=tokens.count_having(LINK) / size,
        sentiment=float((strengths["positive"] - strengths["negative"]).sum()) / size,
        triggers=np.count_nonzero(triggers) / size,
    )


def read_together(originals: Sequence[pl.DataFrame]) -> None:
    """Have the words that `features` will read of several topics `remembered`."""
    terms.bags(pl.concat(evenly_spaced(posts, SAMPLE_POSTS)["text"] for posts in originals))


def evenly_spaced(posts: pl.DataFrame, at_most: int) -> pl.DataFrame:
    """Sample by position. Ids would give another sample in each home, as some are keyed."""
    size = min(len(posts), at_most)
    return posts[np.arange(size) * len(posts) // max(size, 1)]


def _whereabouts(posts: pl.DataFrame, world: Gazetteer) -> tuple[pl.Series, pl.Series, pl.Series]:
    """Return each post's neighbourhood, town and country, or null where it is not known so well."""
    is_exact = pl.col("precision").is_in(precision.LOCAL) & (pl.col("precision") != "city")
    square = (pl.col("lon", "lat") / _NEIGHBOURHOOD_DEGREES).floor()
    squares = posts.select(pl.when(is_exact).then(pl.concat_str(square, separator=" ")))
    enclosing = world.enclosing(posts)
    return squares.to_series(), enclosing["town"], enclosing["country"]


def _commonest(values: pl.Series) -> int:
    return int(values.drop_nulls().unique_counts().to_numpy().max(initial=0))
