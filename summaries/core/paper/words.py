"""The words and word pairs of posts."""

from collections import Counter

import polars as pl

from detection.core.languages.words import Words
from detection.core.text.numbered import Numbered
from detection.core.text.tokens import tokenise, unigrams_and_bigrams


def commonest(word_counts: Counter[str], how_many: int) -> list[str]:
    return sorted(word_counts, key=lambda word: (-word_counts[word], word))[:how_many]


def count_words(texts: pl.Series) -> Counter[str]:
    tokens = tokenise(texts)
    counts = pl.DataFrame({"token": tokens.distinct, "count": tokens.uses})
    return Counter(dict(counts.filter(_is_word(pl.col("token"))).iter_rows()))


def content_words(texts: pl.Series) -> list[list[str]]:
    """Return each text's words in order, without stop words."""
    tokens = tokenise(texts)
    lists: list[list[str]] = [[] for _ in texts]
    for row, word in _content(tokens).drop_nulls().iter_rows():
        lists[row].append(word)
    return lists


def terms_by_post(texts: pl.Series, among: pl.Series | None = None) -> pl.DataFrame:
    """Return `row` and `term`, once for each unigram and bigram of each text.

    A bigram is two words that stand side by side in a sentence, neither a stop word.
    `among` limits the words to these.
    """
    token = pl.col("token")
    words = _content(tokenise(texts))
    if among is not None:
        words = words.with_columns(pl.when(token.is_in(among.implode())).then(token))
    return unigrams_and_bigrams(words, "term")


def _is_word(token: pl.Expr) -> pl.Expr:
    """Two characters or more, with a letter among them."""
    return token.str.contains(r"\p{L}.|.\p{L}")


def _content(tokens: Numbered) -> pl.DataFrame:
    """Return `row` and `token` for every position, with null for a mark or a stop word."""
    is_word = pl.select(_is_word(pl.lit(tokens.distinct))).to_series().to_numpy()[tokens.at]
    is_content = pl.Series(is_word & ~Words(tokens).are("stop_words"))
    return tokens.frame().with_columns(pl.when(is_content).then("token"))
