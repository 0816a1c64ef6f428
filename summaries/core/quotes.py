"""Which posts can stand for an event in one line, and their text made fit to show."""

import html
from collections.abc import Iterable

import polars as pl

from detection.core.text import tokens
from summaries.core.abuse import is_abusive, names_a_people

LEAST_LETTERS, MAX_CHARACTERS = 25, 200
_OPENING_LETTERS = 5
_MARKS = tokens.LINK + tokens.MENTION
_CHECK_IN = r"\s\(?@ [^\n]*$"
_HEAP_OF_TAGS = rf"(?:[\s.]*{tokens.HASHTAG}){{3,}}"
_OPENING = rf"^(?:RT\b|[{_MARKS}\s:.])+"
_ENDING = rf"(?:\s+(?:via|by|cc|h/t):?)?(?:[\s:|–—-]*(?:[{_MARKS}]|{tokens.HASHTAG}))+[\s.…]*$"


def cleaned(texts: Iterable[str]) -> pl.Series:
    """Return each text on one line, without links, handles, emoji or the hashtags that end it."""
    unescaped = pl.Series([html.unescape(text) for text in texts], dtype=pl.String)
    text = (
        tokens.plain(pl.lit(unescaped).str.replace(_CHECK_IN, ""))
        .str.replace_all(_HEAP_OF_TAGS, " ")
        .str.replace_all(rf"{tokens.LINK}|\p{{Cf}}|\u{{FE0F}}", " ")
        .str.replace_all(rf"{tokens.EMOJI}|\p{{Regional_Indicator}}|\p{{Emoji_Modifier}}", " ")
        .str.replace(_OPENING, "")
        .str.replace(_ENDING, "")
        .str.replace_all(rf"\S*{tokens.MENTION}\S*", "…")
        .str.replace_all(r"…(?:\s*…)+", "…")
        .str.replace_all(r"#(\w)", "$1")
        .str.replace_all(r"[\s\p{Cc}]+", " ")
        .str.strip_chars(" :|–—-")
    )
    opening = text.str.head(MAX_CHARACTERS).str.replace(r"\s+\S*$", "") + "…"
    is_long = text.str.len_chars() > MAX_CHARACTERS
    return pl.select(pl.when(is_long).then(opening).otherwise(text)).to_series()


def is_whole(cleaned_texts: pl.Series) -> pl.Series:
    """Return whether each is a full line with nothing cut out, and does not shout."""
    letters = (cleaned_texts.str.count_matches(kind) for kind in (r"\p{Lu}", r"\p{L}"))
    capitals, size = letters
    is_cut = cleaned_texts.str.contains(r"…|\.\.\.$")
    return (size >= LEAST_LETTERS) & (3 * capitals < size) & ~is_cut


def is_plain(cleaned_texts: pl.Series) -> pl.Series:
    """Return whether each reports something: it does not ask, exclaim or speak of its writer."""
    return ~cleaned_texts.str.contains(
        r"[?!؟]|(?i)\b(?:i|im|me|my|we|our|u|you|your|lol|haha\w*)\b"
    )


def says(cleaned_texts: pl.Series, phrases: Iterable[str]) -> pl.Series:
    """Return whether each holds a word that starts as one of these phrases does."""
    openings = [pl.escape_regex(phrase[:_OPENING_LETTERS]) for phrase in phrases]
    return cleaned_texts.str.contains(rf"(?i)\b(?:{'|'.join(openings)})")


def is_quotable(texts: pl.Series) -> pl.Series:
    """Return whether each is free of abuse, and is no reply, which would not read alone."""
    is_reply = texts.str.starts_with(tokens.MENTION)
    return ~(is_abusive(texts) | names_a_people(texts) | is_reply)
