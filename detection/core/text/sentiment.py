"""Sentiment in SentiStrength's manner, on VADER's lexicon (Hutto and Gilbert 2014)."""

from functools import cache
from importlib.resources import files

import polars as pl

from detection.core.text import arabic, arabic_ratings, english
from detection.core.text.tokens import BREAKS, neighbour, one_a_row

# Ratings run to 4. About one rated word in twenty is this strong without a booster.
VERY_STRONG = 2.8
_NEGATIONS = english.NEGATIONS | arabic.NEGATIONS


@cache
def _lexicon() -> pl.DataFrame:
    vader = pl.read_csv(
        files("vaderSentiment").joinpath("vader_lexicon.txt").read_bytes(),
        separator="\t",
        has_header=False,
        quote_char=None,
        extra_columns="ignore",
        new_columns=["token", "rating"],
    )
    rated = [
        (prefix + word, rating)
        for rating, words in arabic_ratings.WORDS.items()
        for word in arabic.spellings(words)
        for prefix in ("", "و", "ال", "وال", "بال")
    ]
    ours = pl.DataFrame(rated, schema=vader.schema, orient="row")
    return pl.concat([vader, ours]).unique("token", keep="first").rechunk()


def strengths(tokens: pl.Series) -> pl.DataFrame:
    """Return `row`, `positive` and `negative` for each text that has a rated word.

    Each is the strength of the text's strongest word of that sign, or 0. A booster just before
    a word adds 1, a softener takes 1 away, and a negation up to two words before cancels it.
    An Arabic booster comes after its word.
    """
    token, rating = pl.col("token"), pl.col("rating")
    last, second_last = pl.col("last"), pl.col("second_last")
    negated = last.is_in(_NEGATIONS) | (second_last.is_in(_NEGATIONS) & ~last.is_in(BREAKS))
    boost = last.is_in(english.BOOSTERS).cast(pl.Int8) - last.is_in(english.SOFTENERS).cast(pl.Int8)
    boost = boost.fill_null(0) + pl.col("next").is_in(arabic_ratings.BOOSTERS).fill_null(False)
    strength = pl.when(negated).then(0.0).otherwise(rating.abs() + boost)
    return (
        one_a_row(tokens)
        .with_columns(
            last=neighbour(token, -1), second_last=neighbour(token, -2), next=neighbour(token, 1)
        )
        .join(_lexicon(), on="token")
        .with_columns(signed=strength.clip(0) * rating.sign())
        .group_by("row")
        .agg(positive=pl.col("signed").max().clip(0), negative=(-pl.col("signed").min()).clip(0))
    )
