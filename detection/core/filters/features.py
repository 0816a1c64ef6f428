"""What a filter sees of a text, hashed to numbered slots (Weinberger et al. 2009).

Strings are handled once for each distinct token. The rest is arithmetic on arrays.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import polars as pl
from numpy.typing import NDArray

from detection.core.filters import cues
from detection.core.identity import stable_hash
from detection.core.languages import folders, identify
from detection.core.languages.words import stems_in
from detection.core.text import arabic, scripts
from detection.core.text.numbered import Numbered, Numbers
from detection.core.text.stems import content_stems, folded

SLOT_BITS = 22
_NEAR_WORDS = 5
_ODD = np.uint64(0x9E3779B97F4A7C15)

Hashes = NDArray[np.uint64]
Found = tuple[Numbers, Hashes]  # Each feature's text, and the feature.


class Recipe(StrEnum):
    """How a filter reads and learns. `general` is for a type's own; `bayes` is the paper's."""

    ILLNESS = "illness"
    EVENT = "event"
    GENERAL = "general"
    BAYES = "bayes"


@dataclass(frozen=True)
class Block:
    """The distinct features of one kind in each text, in order of text and then of slot."""

    rows: Numbers
    slots: Numbers
    scales: NDArray[np.float64]  # For each text, the value of every feature in it.
    is_of_cues: bool  # Whether its features can mean the same in another language.


@dataclass(frozen=True)
class _Reading:
    """For every token: what `cues` makes of it, and its sentence's number, from 1."""

    class_or_word: Hashes
    is_cue: NDArray[np.bool_]
    is_subject: NDArray[np.bool_]
    sentences: Numbers


def by_language(
    tokens: Numbered, tags: pl.Series | None, codes: tuple[str, ...]
) -> Iterator[tuple[int, Numbers, "Texts"]]:
    """Yield each language's place in `codes`, its rows and their texts. All others come last."""
    places = [codes.index(code) if code in codes else len(codes) for code in folders.supported()]
    models = np.array([*places, len(codes)])[identify.likeliest(tokens, tags)]
    for model in np.unique(models).tolist():
        rows = np.flatnonzero(models == model)
        code = codes[model] if model < len(codes) else folders.ENGLISH
        yield model, rows, Texts(tokens if len(rows) == len(tokens) else tokens.take(rows), code)


class Texts:
    """Tokenised texts of one language, and the features that each `Recipe` takes from them."""

    def __init__(self, tokens: Numbered, code: str) -> None:
        if folders.supported()[code].is_unspaced:
            tokens = scripts.segmented(tokens)
        self.count, self._rows, self._at = len(tokens), tokens.rows, tokens.at
        self._opens = _is_new(self._rows)
        self._words, self._code = folded(tokens.distinct), code

    def blocks(self, recipe: Recipe) -> list[Block]:
        """Except under `bayes`, a block's values are 1 / sqrt(its size in that text)."""
        if recipe == Recipe.BAYES:
            roots = arabic.roots(content_stems(self._words))
            return [self._block([self._each(_hashed(roots))], is_scaled=False)]
        words = _hashed(self._words)[self._at]
        word_stems = stems_in(self._words, self._code)
        section = "illness" if recipe == Recipe.ILLNESS else "general"
        classes = cues.classes(self._words, word_stems, section, self._code)
        reading = self._read(words, classes)
        return [
            self._block([(self._rows, words), _runs(self._rows, words, 1)]),
            self._block(list(self._pieces(word_stems, classes))),
            self._block(list(self._cues(reading)), is_of_cues=True),
            self._block(list(self._surroundings(words, reading)), is_of_cues=True),
        ]

    def _pieces(self, word_stems: pl.Series, classes: pl.Series) -> Iterator[Found]:
        """Yield stems and, as most languages put person and tense inside a word, its parts."""
        yield self._each(_hashed("stem " + word_stems))
        word, stem = pl.col("word"), pl.col("stem")
        person = pl.col("class") + word.str.tail(1)
        if folders.supported()[self._code].is_unspaced:
            pattern = scripts.UNSPACED
            named = {"first": word.str.head(1), "last": word.str.tail(1)}
        elif self._code in (folders.ENGLISH, "ar"):
            pattern = "^[ء-ي]{3}"
            root = stem.str.replace(r"^[متين](\w{3})", "$1").str.replace_all("[اوي]", "")
            named = {"consonants": root, "first": word.str.head(2), "last": word.str.tail(2)}
            named["person"] = person
        else:
            pattern = r"^\p{L}{4}"
            named = {"first": word.str.head(4), "last": word.str.tail(3), "person": person}
        has_parts = self._words.str.contains(pattern)
        if not has_parts.any():
            return
        frame = pl.DataFrame({"word": self._words, "stem": word_stems, "class": classes})
        parts = frame.select(
            pl.when(has_parts).then(f"{name} " + part).alias(name) for name, part in named.items()
        )
        yield from map(self._each, _hashed(pl.concat(parts.get_columns())).reshape(len(named), -1))

    def _cues(self, reading: _Reading) -> Iterator[Found]:
        """Yield classes: beside a word, first, alone, in order, and on each side of the subject."""
        mixed, is_cue = reading.class_or_word, reading.is_cue
        beside = np.flatnonzero((is_cue[1:] | is_cue[:-1]) & ~self._opens[1:])
        yield self._rows[beside], _joined(mixed[beside], mixed[beside + 1])
        yield self._rows[self._opens], _joined(mixed[self._opens], 1)
        at = np.flatnonzero(is_cue)
        rows, found = self._rows[at], mixed[at]
        yield rows, found
        yield _runs(rows, _joined(found, 2), 1)
        yield _runs(rows, _joined(found, 3), 2)
        sentences, subjects = reading.sentences[at], reading.is_subject[at]
        near = np.bincount(sentences, subjects)[sentences] > 0
        is_after = np.maximum.accumulate(np.where(subjects, sentences, 0)) == sentences
        yield rows[near], _joined(found[near], is_after[near] + np.uint64(4))

    def _surroundings(self, words: Hashes, reading: _Reading) -> Iterator[Found]:
        """Yield the subject and what stands near it, which a long post would otherwise drown."""
        subjects = np.flatnonzero(reading.is_subject)
        yield self._rows[subjects], _joined(words[subjects], 6)
        sentences = np.pad(reading.sentences, _NEAR_WORDS)
        for offset in (*range(-_NEAR_WORDS, 0), *range(1, _NEAR_WORDS + 1)):
            at = subjects + offset
            at = at[sentences[at + _NEAR_WORDS] == reading.sentences[subjects]]
            yield self._rows[at], _joined(reading.class_or_word[at], 7 + (offset > 0))

    def _read(self, words: Hashes, classes: pl.Series) -> _Reading:
        hashes = _hashed("class " + classes)[self._at]
        ends = classes.is_in(cues.SENTENCE_ENDS).fill_null(False).to_numpy()[self._at]
        return _Reading(
            class_or_word=np.where(hashes != 0, hashes, words),
            is_cue=hashes != 0,
            is_subject=classes.eq_missing(cues.SUBJECT).to_numpy()[self._at],
            sentences=np.cumsum(self._opens | np.roll(ends, 1)),
        )

    def _each(self, of_words: Hashes) -> Found:
        at = np.flatnonzero((of_words != 0)[self._at])
        return self._rows[at], of_words[self._at[at]]

    def _block(
        self, found: list[Found], *, is_scaled: bool = True, is_of_cues: bool = False
    ) -> Block:
        keys = np.concatenate([rows << SLOT_BITS | _slots(hashes) for rows, hashes in found])
        keys.sort()
        keys = keys.compress(_is_new(keys))
        rows = keys >> SLOT_BITS
        sizes = np.diff(rows.searchsorted(np.arange(self.count + 1)))
        scales = sizes.clip(1) ** -0.5 if is_scaled else np.ones(self.count)
        return Block(rows, keys & (1 << SLOT_BITS) - 1, scales, is_of_cues)


def _is_new(ordered: Numbers) -> NDArray[np.bool_]:
    is_new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return is_new


def _hashed(names: pl.Series) -> Hashes:
    """Return a number for each name, and 0 for a null."""
    hashes = np.zeros(len(names), np.uint64)
    given = names.drop_nulls().to_frame("name")
    hashes[names.is_not_null().to_numpy()] = stable_hash(given, pl.col("name")).to_numpy()
    return hashes


def _joined(first: Hashes, second: Hashes | int) -> Hashes:
    """Hash an ordered pair. A small number as `second` sets one kind of feature apart."""
    return np.asarray((first ^ first >> np.uint64(29)) * _ODD + second, np.uint64)


def _runs(rows: Numbers, hashes: Hashes, more: int) -> Found:
    """Return each run of a feature and so many more, within one text."""
    joined = hashes
    for step in range(1, more + 1):
        joined = _joined(joined[:-1], hashes[step:])
    within = rows[more:] == rows[:-more]
    return rows[more:][within], joined[within]


def _slots(hashes: Hashes) -> Numbers:
    return (hashes * _ODD >> np.uint64(64 - SLOT_BITS)).view(np.int64)
