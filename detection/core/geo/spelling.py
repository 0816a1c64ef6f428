"""The one spelling by which names and texts are compared, and the words that are cues."""

from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from detection.core.languages import folders
from detection.core.text import arabic, tokens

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
_PLAIN_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ı": "i", "ß": "ss", "æ": "ae"}


def without_stops(text: pl.Expr) -> pl.Expr:
    """Return the text with "St." as "St", "U.K." as "UK" and "&" as "and"."""
    return text.str.replace_many(_WRITTEN_OUT, leftmost=True)


def fold(word: pl.Expr) -> pl.Expr:
    """Return a word without case, accents, apostrophes or a possessive "s"."""
    bare = (
        arabic.normalise(word)
        .str.to_lowercase()
        .str.normalize("NFKD")
        .str.replace_all(rf"\p{{M}}|[{_APOSTROPHES}]s$|[{_APOSTROPHES}]", "")
    )
    return bare.str.replace_many(_PLAIN_LETTERS).replace(_SHORT)


def keys(names: pl.Series) -> pl.Series:
    """Return each name as its folded words, with one space between them."""
    words = without_stops(pl.lit(names).str.normalize("NFKC")).str.replace_all("ـ", "")
    folded = words.str.extract_all(WORD).list.eval(fold(pl.element()))
    return pl.select(key=folded.list.join(" ")).to_series()


@cache
def listed(kind: str) -> list[str]:
    """Return the keys of the `seldom_places`, `homographs` or `always_places`."""
    return keys(pl.Series(" ".join(each.get(kind, "") for each in _word_lists()).split())).to_list()


@cache
def cues(side: str) -> dict[str, float]:
    """Map a word `before` or `after` a name to how much likelier that makes it a place."""
    return {
        word: float(factor)
        for lists in reversed(_word_lists())
        for factor, words in lists.get(side, {}).items()
        for word in keys(pl.Series(words.split()))
    }


def _word_lists() -> list[dict[str, Any]]:
    return [language.places for language in folders.supported().values()]
