"""Sentiment in SentiStrength's manner, on VADER's lexicon (Hutto and Gilbert 2014)."""

from functools import cache
from importlib.resources import files

import numpy as np
import polars as pl

from detection.core.text import arabic, arabic_ratings, english
from detection.core.text.numbered import Numbered
from detection.core.text.tokens import BREAKS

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


def strengths(tokens: Numbered) -> pl.DataFrame:
    """Return `row`, `positive` and `negative` for each text that has a rated word.

    Each is the strength of the text's strongest word of that sign, or 0. A booster just before
    a word adds 1, a softener takes 1 away, and a negation up to two words before cancels it.
    An Arabic booster comes after its word.
    """
    words = tokens.distinct
    rated = words.to_frame("token").join(_lexicon(), on="token", how="left", maintain_order="left")
    positions = tokens.where(rated["rating"].is_not_null())
    ratings = rated["rating"].to_numpy()[tokens.at[positions]]
    last, second_last, following = (tokens.beside(positions, offset) for offset in (-1, -2, 1))
    negates, breaks, boosts, softens, boosts_back = (
        np.append(words.is_in(listed).to_numpy(), False)  # The last is for -1: no word.
        for listed in (
            _NEGATIONS,
            BREAKS,
            english.BOOSTERS,
            english.SOFTENERS,
            arabic_ratings.BOOSTERS,
        )
    )
    negated = negates[last] | (negates[second_last] & ~breaks[last])
    boost = boosts[last].astype(int) - softens[last] + boosts_back[following]
    signed = np.where(negated, 0, (np.abs(ratings) + boost).clip(0)) * np.sign(ratings)
    return (
        pl.DataFrame({"row": pl.Series(tokens.rows[positions], dtype=pl.UInt32), "signed": signed})
        .group_by("row")
        .agg(positive=pl.col("signed").max().clip(0), negative=(-pl.col("signed").min()).clip(0))
    )
