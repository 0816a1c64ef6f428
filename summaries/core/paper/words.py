"""The words and word pairs of posts."""

from collections import Counter
from dataclasses import replace

import polars as pl

from detection.core.text import arabic, english
from detection.core.text.tokens import plain, split, tokenise, unigrams_and_bigrams


def commonest(word_counts: Counter[str], how_many: int) -> list[str]:
    return sorted(word_counts, key=lambda word: (-word_counts[word], word))[:how_many]


def count_words(texts: pl.Series) -> Counter[str]:
    tokens = tokenise(texts)
    counts = pl.DataFrame({"token": tokens.distinct, "count": tokens.uses})
    return Counter(dict(counts.filter(_is_word(pl.col("token"))).iter_rows()))


def content_words(texts: pl.Series) -> list[list[str]]:
    """Return each text's words in order, without stop words."""
    words = split(plain(pl.lit(texts))).list.eval(pl.element().filter(_is_content(pl.element())))
    return pl.select(words).to_series().to_list()


def terms_by_post(texts: pl.Series, among: pl.Series | None = None) -> pl.DataFrame:
    """Return `row` and `term`, once for each unigram and bigram of each text.

    A bigram is two words that stand side by side in a sentence, neither a stop word.
    `among` limits the words to these, which is much quicker.
    """
    token = pl.col("token")
    counts = _is_content(token) if among is None else token.is_in(among.implode())
    tokens = tokenise(texts)
    counted = tokens.distinct.to_frame("token").select(pl.when(counts).then(token)).to_series()
    return unigrams_and_bigrams(replace(tokens, distinct=counted).frame(), "term")


def _is_word(token: pl.Expr) -> pl.Expr:
    """Two characters or more, with a letter among them."""
    return token.str.contains(r"\p{L}.|.\p{L}")


def _is_content(token: pl.Expr) -> pl.Expr:
    return _is_word(token) & ~token.is_in(english.STOP_WORDS | arabic.STOP_WORDS)
