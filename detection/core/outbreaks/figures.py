"""Cases and deaths, as a text gives them."""

import re
from collections.abc import Iterable
from functools import cache

import polars as pl

from detection.core.languages import folders
from detection.core.outbreaks import words

KINDS = ("cases", "deaths")
_DIGITS = r"[0-9]{1,3}(?:[,.\u{202f}\u{a0} ][0-9]{3})+|[0-9]+"
_EASTERN = dict(zip("٠١٢٣٤٥٦٧٨٩", "0123456789", strict=True))
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
# A stop after a short or capitalised word, as in "U.S." and "E. coli", ends no sentence.
_SENTENCE_END = r"((?:[\p{Ll}\p{Lo}]{3}|[0-9])[.!?؟])\s+|(。)"
# Figures that count something else, or that are a guess about the future.
_NO_FIGURE = (
    r"[$€£]\s?[0-9.,]+|[0-9][0-9.,]*\s?(?:%|percent|million|mln|billion)|[0-9]+[.,][0-9]{1,2}\b"
    r"|\b[a-z]+-?[0-9]\w*|\b[0-9]+-\w+|https?://\S+"
)
_YEAR = r"^(?:19|20)[0-9]{2}$"


def figures(texts: pl.Series, diseases: Iterable[str]) -> pl.DataFrame:
    """Return the `cases` and `deaths` of each text, or nulls. `diseases` are names for them.

    A figure is a number beside a word for its kind: "86 new Ebola cases", "kills 59".
    """
    text = pl.lit(texts).str.to_lowercase().str.replace_many(_EASTERN)
    text = text.str.replace_all(_NO_FIGURE, " ").str.replace_all(f"({_UNSPACED})", " $1 ")
    text = text.str.replace_all(r" +", " ")
    has_clauses = text.str.contains(rf"[,;] | {_any(words.listed('clauses'))} ")
    without_totals = text.str.replace_all(_any(words.listed("totals")), ";")
    text = pl.lit(pl.select(pl.when(has_clauses).then(without_totals).otherwise(text)).to_series())
    between = _any([*words.listed("between"), *(re.sub(r"[ -]?\d+$", "", d) for d in diseases)])
    number = rf"\b({_DIGITS}|{_any(_numbers())})\b"
    found = {}
    for kind in KINDS:
        after = rf"{number}(?: {between}){{0,3}} {_any(words.listed(kind))}\b"
        before = rf"\b{_any(words.listed(f'before_{kind}'))}:?(?: {between}){{0,3}} {number}"
        # Outside ASCII, a pattern with word boundaries is slow, and few texts need it.
        cues = _any([*words.listed(kind), *words.listed(f"before_{kind}")])
        cued = pl.when(text.str.contains(cues)).then(text)
        found[kind] = pl.coalesce(_value(cued.str.extract(each)) for each in (before, after))
    return pl.select(value.alias(kind) for kind, value in found.items())


def sentences(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(_SENTENCE_END, "${1}${2}\n").str.split("\n")


def sentence_with(text: str, count: int) -> str:
    """Return the sentence that holds this figure in digits, or else the whole text."""
    figure = re.compile(r"(?<!\d)" + r"[,.\s]?".join(str(count)) + r"(?!\d)")
    return next((each for each in sentences(pl.Series([text]))[0] if figure.search(each)), text)


def _value(written: pl.Expr) -> pl.Expr:
    digits = pl.when(~written.str.contains(_YEAR)).then(written.str.replace_all(r"\D", ""))
    spelt = written.replace_strict(_numbers(), default=None, return_dtype=pl.Int32)
    return pl.coalesce(spelt, digits.cast(pl.Int32, strict=False))


@cache
def _numbers() -> dict[str, int]:
    return {
        word: value
        for language in folders.supported().values()
        for value, word in enumerate(words.split(language.outbreak_words.get("numbers", "")), 2)
    }


def _any(phrases: Iterable[str]) -> str:
    spaced = pl.Series(list(phrases), dtype=pl.String).str.replace_all(f"({_UNSPACED})", " $1 ")
    longest_first = sorted({" ".join(each.split()) for each in spaced}, key=lambda p: (-len(p), p))
    return f"(?:{'|'.join(pl.escape_regex(each) for each in longest_first if each)})"
