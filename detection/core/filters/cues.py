"""Word classes: person, tense, negation, and the words of news, advice, illness and incidents.

The classes are the same in every language, so what a filter learns of them in one serves in all.
"""

import re
from dataclasses import dataclass
from functools import cache

import polars as pl

from detection.core.languages import folders, frequencies
from detection.core.languages.words import stems_in
from detection.core.text.stems import folded

SUBJECT = "subject"
SENTENCE_ENDS = ("stop", "question")
_GRAMMAR = "grammar"
# An accent is all that tells many shorter words apart, such as the Italian "e" and "è".
_UNACCENTED_FROM = 4


@dataclass(frozen=True)
class _Lexicon:
    """Classes, by each way of finding a word."""

    words: dict[str, str]
    unaccented: dict[str, str]
    starts: dict[str, str]
    stems: dict[str, str]
    ends: dict[str, str]


def classes(tokens: pl.Series, token_stems: pl.Series, section: str, code: str) -> pl.Series:
    """Return the class of each folded token, in the grammar or this section of `cues.toml`."""
    known = _lexicon(section, code)
    bare = tokens.str.strip_prefix("و").str.replace(r"^\d+$", "0")
    tries = [(tokens, known.words), (bare, known.words)]
    keys = frequencies.keys(tokens) if known.unaccented or known.starts or known.ends else tokens
    if known.unaccented:
        tries.append((keys, known.unaccented))
    if known.starts:
        tries.append((keys.str.extract(f"^({_any_of(known.starts)})"), known.starts))
    tries.append((token_stems, known.stems))
    if known.ends:
        tries.append((keys.str.extract(f"({_any_of(known.ends)})$"), known.ends))
    return pl.select(
        pl.coalesce(
            pl.lit(found).replace_strict(named, default=None, return_dtype=pl.String)
            for found, named in tries
        )
    ).to_series()


def _any_of(parts: dict[str, str]) -> str:
    return "|".join(map(re.escape, sorted(parts, key=len, reverse=True)))


@cache
def _lexicon(section: str, code: str) -> _Lexicon:
    """English lends what cannot be mistaken: marks, emoji and, to other scripts, its words."""
    word = pl.col("word")
    lent = _listed(section, folders.ENGLISH)
    if not folders.supported()[code].letters:
        lent = lent.filter(~word.str.contains("[a-z]"))
    # Reversed, so that a word's first class is the last to be put in a dict.
    listed = pl.concat([_listed(section, code), lent]).reverse()
    listed = listed.with_columns(
        folded=folded(listed["word"]),
        key=frequencies.keys(listed["word"].str.strip_chars("*")),
        stem=stems_in(listed["word"], code),
    )

    def by(column: str, *wanted: pl.Expr) -> dict[str, str]:
        return dict(listed.filter(*wanted).select(column, "name").iter_rows())

    is_whole = ~word.str.contains("*", literal=True)
    is_long = word.str.len_chars() >= _UNACCENTED_FROM
    return _Lexicon(
        words=by("folded", is_whole) | {"\n": "stop"},
        unaccented=by("key", is_whole, is_long, pl.col("key") != pl.col("folded")),
        starts=by("key", word.str.ends_with("*")),
        stems=by("stem", is_whole, pl.col("part") != _GRAMMAR),
        ends=by("key", word.str.starts_with("*")),
    )


def _listed(section: str, code: str) -> pl.DataFrame:
    """Return the language's words, with the classes in the order of the English file."""
    english, own = (folders.supported()[each].cues() for each in (folders.ENGLISH, code))
    rows = [
        (part, name, word)
        for part in (_GRAMMAR, section)
        for name in english[part]
        for word in own.get(part, {}).get(name, "").split()
    ]
    return pl.DataFrame(rows, dict.fromkeys(["part", "name", "word"], pl.String), orient="row")
