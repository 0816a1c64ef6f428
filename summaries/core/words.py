"""The words and word pairs of posts, and the stop words that never count as terms."""

from collections import Counter
from collections.abc import Collection

import polars as pl

from detection.core.text.english import STOP_WORDS
from detection.core.text.tokens import neighbour, one_a_row, tokenise

COMMONEST_WORDS = 200


def stop_words(word_counts: Counter[str]) -> frozenset[str]:
    """Return the standard list plus the 200 commonest words of the collection."""
    commonest = sorted(word_counts, key=lambda word: (-word_counts[word], word))
    return STOP_WORDS | frozenset(commonest[:COMMONEST_WORDS])


def count_words(texts: pl.Series) -> Counter[str]:
    words = one_a_row(tokenise(texts)).filter(_is_word(pl.col("token")))
    return Counter(dict(words["token"].value_counts().iter_rows()))


def content_words(texts: pl.Series, stop: Collection[str] = STOP_WORDS) -> list[list[str]]:
    """Return each text's words in order, without stop words."""
    kept = pl.element().filter(_is_content(pl.element(), stop))
    return tokenise(texts).list.eval(kept).to_list()


def terms_by_post(texts: pl.Series, stop: Collection[str]) -> pl.DataFrame:
    """Return `row` and `term`, once for each unigram and bigram of each text.

    A bigram is two words that stand side by side in a sentence, neither a stop word.
    """
    token = pl.col("token")
    words = one_a_row(tokenise(texts)).select(
        "row", token=pl.when(_is_content(token, stop)).then(token)
    )
    unigrams = words.select("row", term=token)
    bigrams = words.select("row", term=token + " " + neighbour(token, 1))
    return pl.concat([unigrams, bigrams]).drop_nulls().unique()


def _is_word(token: pl.Expr) -> pl.Expr:
    return token.str.contains(r"^\w\w")


def _is_content(token: pl.Expr, stop: Collection[str]) -> pl.Expr:
    return _is_word(token) & ~token.is_in(list(stop))
