"""Folded spellings, and the English and Arabic stems that the filters were trained on."""

from collections.abc import Sequence

import polars as pl
import Stemmer

from detection.core.text import arabic, english
from detection.core.text.scripts import unaccented
from detection.core.text.tokens import unless_ascii


def folded(tokens: pl.Series) -> pl.Series:
    rows = tokens.str.contains(r"\p{Arabic}").arg_true()
    if rows.is_empty():
        return tokens
    return tokens.clone().scatter(rows, pl.select(arabic.fold(pl.lit(tokens[rows]))).to_series())


def searchable(texts: pl.Series) -> pl.Series:
    """Return words or whole texts without case, accents, styled letters or Arabic variants."""
    text = pl.lit(texts)
    tidy = arabic.tidy(unless_ascii(text).str.normalize("NFKC")).fill_null(text)
    return folded(unaccented(pl.select(tidy.str.to_lowercase()).to_series()))


def holds_all(texts: pl.Series, words: Sequence[str]) -> pl.Series:
    """Return whether each text holds every word, when both are `searchable`."""
    wanted = searchable(pl.Series(words, dtype=pl.String))
    holds = (pl.col("text").str.contains(word, literal=True) for word in ["", *wanted])
    return searchable(texts).to_frame("text").select(pl.all_horizontal(holds)).to_series()


def stems(tokens: pl.Series) -> pl.Series:
    """Return each token's stem: Snowball's for English, `arabic.stem` for Arabic."""
    # A stemmer is not safe to share between threads. Distinct words need no cache.
    snowball = Stemmer.Stemmer("english", 0).stemWords(tokens.to_list())
    return pl.select(arabic.stem(pl.lit(folded(pl.Series(snowball, dtype=pl.String))))).to_series()


def content_stems(tokens: pl.Series) -> pl.Series:
    """Return each token's stem, or null for a stop word and for a token with no letter."""
    token = pl.lit(folded(tokens))
    is_content = token.str.contains(r"\p{L}") & ~token.is_in(english.STOP_WORDS | arabic.STOP_WORDS)
    return pl.select(pl.when(is_content).then(pl.lit(stems(tokens)))).to_series()
