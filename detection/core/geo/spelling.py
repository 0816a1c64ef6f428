"""The one spelling by which names and texts are compared, and the words that are cues."""

from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from detection.core.languages import folders
from detection.core.text import arabic, tokens
from detection.core.text.scripts import CHINESE_OR_JAPANESE, PLAIN_LETTERS

DATA = Path(__file__).parents[2] / "data" / "places"
ARABIC = "[ء-ي]"

_APOSTROPHES = "'’‘ʻʼ`"
WORD = rf"{tokens.WORD}(?:[{_APOSTROPHES}]\p{{L}}[\p{{L}}\p{{M}}]*)*"
_WRITTEN_OUT = {
    **{"&amp;": " and ", "&": " and ", "St.": "St ", "Ft.": "Ft ", "Mt.": "Mt "},
    **{f"{'.'.join(code)}.": f"{code} " for code in ("USA", "UAE", "US", "UK", "DC", "LA", "NY")},
    **{".".join(code): code for code in ("USA", "UAE", "DC")},
}
_SHORT = {"saint": "st", "fort": "ft", "mount": "mt"}


def without_stops(text: pl.Expr) -> pl.Expr:
    """Return the text with "St." as "St", "U.K." as "UK" and "&" as "and"."""
    return text.str.replace_many(_WRITTEN_OUT, leftmost=True)


def fold(word: pl.Expr) -> pl.Expr:
    """Return a word without case, accents, apostrophes or a possessive "s".

    Chinese and Japanese get a space between letters, so a name is found however it was segmented.
    """
    bare = (
        arabic.normalise(word)
        .str.to_lowercase()
        .str.normalize("NFKD")
        .str.replace_all(rf"\p{{M}}|[{_APOSTROPHES}]s$|[{_APOSTROPHES}]", "")
    )
    spaced = bare.str.replace_all(f"({CHINESE_OR_JAPANESE})", "${1} ").str.strip_chars_end(" ")
    return spaced.str.replace_many(PLAIN_LETTERS).replace(_SHORT)


def parted(text: pl.Expr) -> pl.Expr:
    """Put a space for the apostrophe in "d'Orléans" and "İzmir'de"."""
    elisions, suffixes = ("|".join(_words(kind)) for kind in ("elisions", "suffixes"))
    return text.str.replace_all(
        rf"(^| )((?i:{elisions}))[{_APOSTROPHES}](\p{{L}})", "${1}${2} ${3}"
    ).str.replace_all(rf"[{_APOSTROPHES}]({suffixes})$", " ${1}")


def cue_key(word: pl.Expr) -> pl.Expr:
    """Return a word as cues are compared. It keeps its accents, since "à" is not "a"."""
    return arabic.normalise(word).str.to_lowercase()


def keys(names: pl.Series) -> pl.Series:
    """Return each name as its folded words, with one space between them."""
    words = without_stops(pl.lit(names).str.normalize("NFKC")).str.replace_all("ـ", "")
    folded = parted(words).str.extract_all(WORD).list.eval(fold(pl.element()))
    return pl.select(key=folded.list.join(" ")).to_series()


@cache
def listed(kind: str) -> list[str]:
    """Return the keys of the `seldom_places`, `homographs` or `always_places`."""
    return keys(pl.Series(_words(kind))).to_list()


@cache
def cues(side: str) -> dict[str, float]:
    """Map a word `before` or `after` a name to how much likelier that makes it a place."""
    return {
        word: float(factor)
        for lists in reversed(_word_lists())
        for factor, words in lists.get(side, {}).items()
        for word in pl.select(cue_key(pl.lit(pl.Series(words.split())))).to_series()
    }


@cache
def endings() -> list[tuple[str, str, str]]:
    """Return a pattern for a language's letters, a key's ending, and what that can become."""
    found = []
    for language in folders.supported().values():
        for change in language.places.get("endings", "").split():
            # An ending is spelt as it is after a letter of its own kind.
            lead = "一" if language.is_unspaced else "x"
            old, new = keys(pl.Series([lead + end for end in change.split(">")])).str.slice(1)
            found.append((language.letters or r"\p{Latin}", old, new))
    return found


def _words(kind: str) -> list[str]:
    return [word for lists in _word_lists() for word in lists.get(kind, "").split()]


def _word_lists() -> list[dict[str, Any]]:
    return [language.places for language in folders.supported().values()]
