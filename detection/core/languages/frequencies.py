"""How often each language uses a word, from the `wordfreq` package (Speer 2022)."""

from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from detection.core.languages import folders
from detection.core.text.scripts import unaccented
from detection.core.text.stems import folded

Shares = NDArray[np.float32]

# The lists end at one word in a million. A rarer word gets `UNLISTED`.
RAREST, UNLISTED = np.float32(1e-6), np.float32(2e-8)
_STOP_WORD = 1e-3


def keys(words: pl.Series) -> pl.Series:
    """Return the spelling by which words are looked up."""
    return folded(unaccented(words.str.to_lowercase()))


def in_supported(word_keys: pl.Series) -> Shares:
    """Return a row for each word, with a column for each of `folders.supported`."""
    # Hashes are found several times sooner if they are in order.
    order = word_keys.hash().arg_sort()
    ordered, shares = word_keys[order], np.empty((len(order), len(folders.supported())), np.float32)
    hashes = ordered.hash().to_numpy()
    shares[order] = np.column_stack([_shares(ordered, hashes, c) for c in folders.supported()])
    return shares


def in_language(word_keys: pl.Series, code: str) -> Shares:
    """Return each word's share of this language's text, which need not be a supported one."""
    return _shares(word_keys, word_keys.hash().to_numpy(), code)


def _shares(word_keys: pl.Series, hashes: NDArray[np.uint64], code: str) -> Shares:
    shares = np.full(len(word_keys), UNLISTED)
    language = folders.supported().get(code)
    if language and language.letters:
        fits = word_keys.str.contains(language.letters).to_numpy()
        shares[fits] = RAREST if language.is_unspaced else RAREST / 2
        # No list is read for a script that the words do not use.
        if language.is_unspaced or not fits.any():
            return shares
    known, listed = _word_list(code)
    if len(known):
        at = known.searchsorted(hashes).clip(max=len(known) - 1)
        shares = np.where(known[at] == hashes, listed[at], shares)
    return shares


@cache
def _word_list(code: str) -> tuple[NDArray[np.uint64], Shares]:
    """Return the hashes of a language's keys, in order, and their shares.

    A supported language that `wordfreq` lacks is known by its stop words.
    """
    import wordfreq

    words: list[str] = []
    shares = np.empty(0)
    if path := wordfreq.available_languages("small").get(code):
        by_centibel = wordfreq.read_cBpack(path)
        words = [word for band in by_centibel for word in band]
        shares = np.repeat(10 ** (np.arange(len(by_centibel)) / -100), list(map(len, by_centibel)))
    elif code in folders.supported():
        words = folders.supported()[code].words("stop_words")
        shares = np.full(len(words), _STOP_WORD)
    hashes = keys(pl.Series(words, dtype=pl.String)).hash().to_numpy()
    known, commonest = np.unique(hashes, return_index=True)
    return known, shares[commonest].astype(np.float32).clip(RAREST)
