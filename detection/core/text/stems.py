"""Light stems of English and Arabic words. Give these distinct tokens, not whole texts."""

import polars as pl
import Stemmer

from detection.core.text import arabic, english


def folded(tokens: pl.Series) -> pl.Series:
    return pl.select(arabic.fold(pl.lit(tokens))).to_series()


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
