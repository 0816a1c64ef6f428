"""Which posts can stand for an event in one line, and their text made fit to show."""

import html
from collections.abc import Iterable

import polars as pl

from detection.core.text import tokens
from summaries.core.abuse import is_abusive

MAX_CHARACTERS = 200
_MARKS = tokens.LINK + tokens.MENTION
_OPENING = rf"^(?:RT\b|[{_MARKS}\s:.])+"
_ENDING = rf"(?:\s+(?:via|by|cc|h/t):?)?(?:[\s:|–—-]*(?:[{_MARKS}]|{tokens.HASHTAG}))+[\s.…]*$"


def cleaned(texts: Iterable[str]) -> pl.Series:
    """Return each text on one line, without links, handles, emoji or the hashtags that end it."""
    unescaped = pl.Series([html.unescape(text) for text in texts], dtype=pl.String)
    text = (
        tokens.plain(pl.lit(unescaped))
        .str.replace_all(rf"{tokens.LINK}|\p{{Cf}}|\u{{FE0F}}", " ")
        .str.replace_all(rf"{tokens.EMOJI}|\p{{Regional_Indicator}}|\p{{Emoji_Modifier}}", " ")
        .str.replace(_OPENING, "")
        .str.replace(_ENDING, "")
        .str.replace_all(rf"\S*{tokens.MENTION}\S*", "…")
        .str.replace_all(r"#(\w)", "$1")
        .str.replace_all(r"[\s\p{Cc}]+", " ")
        .str.strip_chars(" :|–—-")
    )
    opening = text.str.head(MAX_CHARACTERS).str.replace(r"\s+\S*$", "") + "…"
    is_long = text.str.len_chars() > MAX_CHARACTERS
    return pl.select(pl.when(is_long).then(opening).otherwise(text)).to_series()


def is_quotable(texts: pl.Series) -> pl.Series:
    """Return whether each is free of abuse, and is no reply, which would not read alone."""
    return ~is_abusive(texts) & ~texts.str.starts_with(tokens.MENTION)
