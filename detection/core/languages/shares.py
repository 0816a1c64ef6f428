"""The share of each language among posts, supported or not."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from detection.core.languages import folders, frequencies, identify
from detection.core.text.scripts import UNSPACED
from detection.core.text.tokens import as_written, plain

SAMPLE = 1_000
LARGE = 0.05
_SHOWN = 0.01
# A text is taken for a supported language if that language's list has this share of its words.
_KNOWN_WORDS = 0.8
_MAX_CHARACTERS = 300
_LEAST_WORDS = 3


@dataclass(frozen=True)
class Share:
    code: str
    share: float

    @property
    def lacks_support(self) -> bool:
        """Whether it is both large and unsupported."""
        return self.share >= LARGE and self.code not in folders.supported()

    def name(self, reader: str = folders.ENGLISH) -> str:
        from babel import Locale

        return str(Locale.parse(reader, sep="-").languages.get(self.code, self.code))


def shares(posts: pl.DataFrame) -> list[Share]:
    """Return the languages of a sample of posts (`text`, `lang`), largest first, down to 1%.

    A post counts under its first tag. One with no tag and under three words is left out.
    """
    tags = identify.tagged(posts["lang"]).list.first()
    codes = pl.concat([tags.drop_nulls(), _identified(posts["text"].filter(tags.is_null()))])
    counts = codes.rename("code").value_counts(normalize=True, name="share")
    large = counts.filter(pl.col("share") >= _SHOWN).sort(-pl.col("share"), "code")
    return [Share(*row) for row in large.iter_rows()]


def _identified(texts: pl.Series) -> pl.Series:
    """Word lists settle most texts. If many are left, langid.py (Lui and Baldwin 2012) reads those.

    It knows over a hundred languages, but takes most of a second to load.
    """
    if texts.is_empty():
        return texts
    untagged = plain(pl.lit(texts).str.head(_MAX_CHARACTERS)).str.replace_all(r"#\w+|\d+", " ")
    sentences = pl.select(untagged).to_series()
    words = as_written(sentences)
    lengths = np.diff(words.edges)
    by_word = frequencies.in_supported(frequencies.keys(words.distinct))
    likely = identify.likely(words.at, words.edges, by_word)
    best = likely.argmax(axis=1)
    codes = pl.Series(list(folders.supported()))[best]
    is_known = by_word[words.at, best[words.rows]] >= frequencies.RAREST
    known = np.bincount(words.rows, is_known, len(texts))
    # Chinese and Japanese share letters, so a tie between the two is left to langid.py too.
    is_tied = likely.sum(axis=1) > 1
    is_long = (lengths >= _LEAST_WORDS) | sentences.str.contains(f"{UNSPACED}{{9}}").to_numpy()
    unsure = np.flatnonzero(is_long & (is_tied | (known < _KNOWN_WORDS * lengths)))
    if len(unsure) and len(unsure) >= LARGE * is_long.sum():
        import py3langid

        codes.scatter(unsure, [py3langid.classify(text)[0] for text in sentences[unsure]])
    return identify.tagged(codes.filter(is_long)).list.first().drop_nulls()


class Sample:
    """A fair sample of the posts that pass. An id is a hash, so the lowest are one."""

    def __init__(self) -> None:
        self.posts = pl.DataFrame(schema={"id": pl.Int64, "text": pl.String, "lang": pl.String})

    def add(self, posts: pl.DataFrame) -> None:
        lowest = posts.select(self.posts.columns).bottom_k(SAMPLE, by="id")
        self.posts = pl.concat([self.posts, lowest]).bottom_k(SAMPLE, by="id")


def described(found: list[Share]) -> str:
    """Return the shares as a command prints them, and name those that lack support."""
    text = ", ".join(f"{each.name()} {each.share:.0%}" for each in found)
    if lacking := [each.name() for each in found if each.lacks_support]:
        text += f". Not supported: {', '.join(lacking)}; only your own keywords work there"
    return text


def note(found: list[Share]) -> str:
    return f"Languages: {described(found)}."
