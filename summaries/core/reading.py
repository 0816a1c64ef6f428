"""Texts as numbered stems, in any supported language, with each word's spelling kept to show."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csc_matrix, csr_matrix

from detection.core.languages.words import Words
from detection.core.text import hashtags
from detection.core.text.numbered import Numbered
from detection.core.text.scripts import CHINESE_OR_JAPANESE
from detection.core.text.tokens import WORD, as_written

Numbers = NDArray[np.int64]
Flags = NDArray[np.bool_]
Weights = NDArray[np.float64]

MAX_CHARACTERS = 1_000
JOINTS = (" ", "-", "'", "")
SPACE, HYPHEN, APOSTROPHE, UNSPACED = range(len(JOINTS))
# A word keeps the hyphen or apostrophe that joins it to the last, and a number its separators.
_JOINED_WORD = rf"(?:(?-u:\b)['’-])?(?:\d+(?:[.,]\d+)+|{WORD})"
_MARK = r"[^\s'’\-]|\n"
_IN_LANGUAGE = 0.25  # Texts are in each language that so many of them may be in.
_ACRONYMS = ["US", "WHO"]  # Stop words in any other case.


@dataclass(frozen=True)
class Reading:
    """The arrays have an entry for each token, in order.

    A mark, such as the end of a line, is a token but not a word. A full word is any but a stop
    word, and a content word is a full word that is no number or filler.
    """

    size: int
    stems: list[str]
    row: Numbers
    stem: Numbers
    written: pl.Series
    joint: Numbers  # Which of `JOINTS` stands before it.
    is_word: Flags
    is_full: Flags
    is_content: Flags
    in_hashtag: Flags
    languages: Flags  # A row for each text: the supported languages that it may be in.

    @cached_property
    def number_of(self) -> dict[str, int]:
        return {stem: number for number, stem in enumerate(self.stems)}

    @cached_property
    def holds(self) -> csr_matrix:
        """1 where a text (row) holds a content word (column)."""
        return self.holds_among(self.is_content)

    def holds_among(self, tokens: Flags) -> csr_matrix:
        cells = self.row[tokens], self.stem[tokens]
        counts = csr_matrix((np.ones(len(cells[0])), cells), shape=(self.size, len(self.stems)))
        return counts.sign()

    @cached_property
    def _by_stem(self) -> csc_matrix:
        return self.holds.tocsc()

    def held(self, stems: Sequence[int]) -> Numbers:
        """Return how many of these stems each text holds."""
        starts, rows = self._by_stem.indptr, self._by_stem.indices
        found = [rows[starts[stem] : starts[stem + 1]] for stem in stems]
        return np.bincount(np.concatenate([rows[:0], *found]), minlength=self.size)

    def in_language_of_first(self, count: int) -> Flags:
        """Return whether each text after the first `count` may be in a language of theirs."""
        theirs = self.languages[:count].sum(axis=0) >= _IN_LANGUAGE * count
        return np.asarray((self.languages[count:] & theirs).any(axis=1))

    def numbers(self, stems: Iterable[str]) -> list[int]:
        return [self.number_of[stem] for stem in stems if stem in self.number_of]

    def pairs(self, within: int, min_uses: int) -> "Reading":
        """Return a reading whose content words are pairs of neighbours, each at its first word.

        Those are the pairs that the first `within` texts use often, with no stop word or filler.
        """
        fits = self.is_content | self.written.str.contains(r"^\p{N}").to_numpy()
        is_pair = fits & np.roll(fits, -1) & (self.is_content | np.roll(self.is_content, -1))
        is_pair &= np.diff(self.row, append=-1) == 0
        key = np.where(is_pair, self.stem * len(self.stems) + np.roll(self.stem, -1), -1)
        keys, uses = np.unique(key[is_pair & (self.row < within)], return_counts=True)
        keys = keys[uses >= min_uses]
        names = [" ".join(self.stems[n] for n in divmod(k, len(self.stems))) for k in keys]
        number = np.searchsorted(keys, key)
        return replace(
            self, stems=names, stem=number, is_content=np.append(keys, -2)[number] == key
        )

    def content(self) -> list[list[str]]:
        """Return each text's content stems, in order."""
        lists: list[list[str]] = [[] for _ in range(self.size)]
        for row, stem in zip(self.row[self.is_content], self.stem[self.is_content], strict=True):
            lists[row].append(self.stems[stem])
        return lists


def read(texts: pl.Series) -> Reading:
    raw = as_written(texts.str.head(MAX_CHARACTERS), _JOINED_WORD, _MARK)
    vocabulary = _vocabulary(raw)
    written = hashtags.split_by_use(vocabulary)
    words = _describe(vocabulary.with_columns(written=written))
    tokens = raw.expanded(Numbered.in_turn(words["written"], written.list.len()))
    known = Words(tokens)
    is_acronym = words["written"].is_in(_ACRONYMS)
    stems = words["written"].zip_with(is_acronym, known.stems())
    flags = {
        name: words[name].to_numpy()[tokens.at]
        for name in words.columns
        if name.startswith(("is_", "in_"))
    }
    is_full = flags["is_long"] & (is_acronym.to_numpy()[tokens.at] | ~known.are("stop_words"))
    is_run_on = flags["is_unspaced"] & np.roll(flags["is_unspaced"], 1)
    return Reading(
        size=len(texts),
        stems=stems.unique().sort().to_list(),
        row=tokens.rows,
        stem=(stems.rank("dense").cast(pl.Int64) - 1).to_numpy()[tokens.at],
        written=words["written"].gather(tokens.at),
        joint=np.where(is_run_on, UNSPACED, words["joint"].to_numpy()[tokens.at]),
        is_word=flags["is_word"],
        is_full=is_full,
        is_content=is_full & flags["is_lettered"] & ~known.are("filler"),
        in_hashtag=flags["in_hashtag"],
        languages=known.languages,
    )


@lru_cache(maxsize=1_000)
def content_stems(phrase: str) -> tuple[str, ...]:
    return tuple(read(pl.Series([phrase])).content()[0])


@lru_cache(maxsize=1_000)
def stems_of(*phrases: str) -> frozenset[str]:
    """Return the stems of all the content words in these phrases."""
    return frozenset().union(*read(pl.Series([*phrases, ""])).content())


@lru_cache(maxsize=1_000)
def is_bounded_by_full_words(phrase: str) -> bool:
    """Whether it neither begins nor ends with a stop word."""
    reading = read(pl.Series([phrase]))
    words = reading.is_full[reading.is_word]
    return bool(words[:1].all() and words[-1:].all())


def _vocabulary(raw: Numbered) -> pl.DataFrame:
    token = pl.col("token")
    joint = pl.when(token.str.starts_with("-")).then(HYPHEN).otherwise(APOSTROPHE)
    return (
        pl.DataFrame({"token": raw.distinct, "uses": raw.uses})
        .with_columns(raw=token.str.strip_chars_start("-'’"))
        .select(
            "raw",
            pl.col("uses").sum().over("raw"),
            joint=pl.when(token == pl.col("raw")).then(SPACE).otherwise(joint).cast(pl.Int64),
        )
    )


def _describe(vocabulary: pl.DataFrame) -> pl.DataFrame:
    written = pl.col("written")
    return vocabulary.explode("written").with_columns(
        is_word=written.str.contains(r"^[\p{L}\p{N}]"),
        is_long=written.str.contains(r"^\p{L}.|^[\p{N}\p{Han}]"),
        is_lettered=written.str.contains(r"^\p{L}"),
        is_unspaced=written.str.contains(f"^{CHINESE_OR_JAPANESE}"),
        in_hashtag=pl.col("raw").str.starts_with("#"),
    )
