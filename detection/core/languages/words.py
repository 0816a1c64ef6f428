"""Stop words, filler and stems in all the supported languages at once."""

from functools import cache, cached_property
from typing import get_args

import numpy as np
import polars as pl
import Stemmer
from numpy.typing import NDArray

from detection.core.languages import folders, frequencies, identify
from detection.core.languages.folders import WordList
from detection.core.text import arabic
from detection.core.text.numbered import Numbered
from detection.core.text.remembering import remembered
from detection.core.text.scripts import unaccented

# A word is a language's own from this share of its text up, and below it may be a quotation.
_OWN_WORD = 1e-5
# English words turn up in every language's text, at up to this share of their English rate.
_BORROWED = 0.01
# A word that English shares is stemmed as English, unless another uses it this many times more.
_ENGLISH_FIRST = 5


class Words:
    """The words of some texts, in any letter case."""

    def __init__(self, words: Numbered) -> None:
        self._words = words
        self._looked_up = _looked_up(words.distinct)
        self._shares = self._looked_up["shares"].to_numpy()

    def are(self, kind: WordList) -> NDArray[np.bool_]:
        """Return whether the word at each position is on this list in its text's language.

        Another language's list counts too, unless the word is the text's language's own: "und" is
        a stop word anywhere, and "die" is one in German but not in English.
        """
        words, shares = self._words, self._shares
        listed = _lists(kind)[self._looked_up["entry"].to_numpy()]
        is_foreign = (shares < _OWN_WORD) | (listed[:, :1] & (shares < _BORROWED * shares[:, :1]))
        counts = listed | (listed.any(axis=1, keepdims=True) & is_foreign)
        flags: NDArray[np.bool_] = counts.all(axis=1)[words.at]
        unsure = words.where(counts.any(axis=1) & ~counts.all(axis=1))
        flags[unsure] = (counts[words.at[unsure]] & self.languages[words.rows[unsure]]).any(axis=1)
        return flags

    def stems(self) -> pl.Series:
        """Return the stem of each distinct word."""
        return stems(self._words.distinct)

    @cached_property
    def languages(self) -> NDArray[np.bool_]:
        """A row for each text, true for the supported languages that it may be in."""
        return identify.likely(self._words.at, self._words.edges, self._shares)


@remembered
def stems(words: pl.Series) -> pl.Series:
    """Return each word's stem, without accents, by the language that uses the word most.

    A word therefore has one stem whatever text it is in, and a name meets itself in any language.
    """
    shares = _looked_up(words)["shares"].to_numpy()
    homes = np.where(_ENGLISH_FIRST * shares[:, 0] >= shares.max(axis=1), 0, shares.argmax(axis=1))
    return _stems_by(words, homes)


def stems_in(words: pl.Series, code: str) -> pl.Series:
    """Return each word's stem, without accents, where all are known to be of this language."""
    return _stems_by(words, np.full(len(words), list(folders.supported()).index(code)))


@cache
def event_words() -> list[str]:
    """Return every language's words for a happening, but none that is commoner in English.

    They are used without regard to a text's language, and the German "Brand" is a fire.
    """
    found = []
    for code, language in folders.supported().items():
        words = pl.Series(language.words("event_words"), dtype=pl.String)
        keys = frequencies.keys(words)
        own, english = (frequencies.in_language(keys, each) for each in (code, folders.ENGLISH))
        found += words.filter(own >= english).to_list()
    return found


@remembered
def _looked_up(words: pl.Series) -> pl.DataFrame:
    """Return each word's `shares` of the languages, and its `entry` in `_lists`."""
    keys, listed = frequencies.keys(words), _listed_keys()
    entries = listed.search_sorted(keys).clip(upper_bound=len(listed) - 1).to_numpy()
    return pl.DataFrame(
        {
            "shares": frequencies.in_supported(keys),
            "entry": np.where(listed[entries] == keys, entries, len(listed)),
        }
    )


def _stems_by(words: pl.Series, homes: NDArray[np.int64]) -> pl.Series:
    found = words.str.to_lowercase().str.replace_all("i\u0307", "i", literal=True)
    # Other stemmers need their accents. The English one would keep "explosión" from "explosion".
    found = unaccented(found).zip_with(pl.Series(homes == 0), found)
    for number, language in enumerate(folders.supported().values()):
        rows = np.flatnonzero(homes == number)
        if language.stemmer and len(rows):
            # A stemmer is not safe to share between threads. Distinct words need no cache.
            stemmer = Stemmer.Stemmer(language.stemmer, 0)
            found.scatter(rows, stemmer.stemWords(found[rows].to_list()))
    return pl.select(arabic.stem(pl.lit(frequencies.keys(found)))).to_series()


@cache
def _listed_keys() -> pl.Series:
    """Return the keys that are on any list, in order."""
    lists = (keys for kind in get_args(WordList) for keys in _keys_by_language(kind))
    return pl.Series(sorted(set().union(*lists)))


@cache
def _lists(kind: WordList) -> NDArray[np.bool_]:
    """Return which languages list each of `_listed_keys`. A last row is for all other words."""
    listed = np.column_stack([_listed_keys().is_in(keys) for keys in _keys_by_language(kind)])
    return np.pad(listed, ((0, 1), (0, 0)))


@cache
def _keys_by_language(kind: WordList) -> list[list[str]]:
    written = (
        pl.Series(each.words(kind), dtype=pl.String) for each in folders.supported().values()
    )
    lists = [frequencies.keys(words).to_list() for words in written]
    if kind == "stop_words":  # Arabic writes "and" as part of the next word.
        lists[list(folders.supported()).index("ar")] += arabic.STOP_WORDS
    return lists
