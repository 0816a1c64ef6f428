"""Which language a text is in: by its source's tag or, without one, by its words."""

import re
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from detection.core.languages import folders, frequencies
from detection.core.languages.frequencies import Shares
from detection.core.text.numbered import Numbered, Numbers

# A language at least a third as likely as the likeliest is not ruled out.
_MARGIN = np.log(3)
# Where one language must be chosen, these are the odds that the words have to overcome. A tag is
# often only the author's setting, and English words turn up in every language's list.
_TAG_ODDS, _ENGLISH_ODDS = np.log(1e8), np.log(10)
# The typical share of a word in a list that is not its language's, and the odds against that.
_STRANGE_WORD, _STRANGE_ODDS = np.log(2e-5), np.log(2e3)
# Few languages share any other script, and its dialects have many words that no list holds.
_STRANGE_OUTSIDE_LATIN = np.log(1.5e-6)
_LATIN = r"\p{Latin}"
# ISO 639's "undetermined", "many" and "no words", and X's codes for posts with no sentence.
_NO_LANGUAGE = {"und", "mul", "mis", "zxx", "art", "qam", "qct", "qht", "qme", "qst"}


def tagged(tags: pl.Series) -> pl.Series:
    """Return the list of codes in each tag, such as "pt-BR" or "fr,en". It may be empty."""
    filled = tags.cast(pl.String).fill_null("")
    codes = {tag: list(codes_in(tag)) for tag in filled.unique()}
    table = pl.DataFrame(
        list(codes.items()), {"tag": pl.String, "codes": pl.List(pl.String)}, orient="row"
    )
    return filled.to_frame("tag").join(table, "tag", how="left", maintain_order="left")["codes"]


@lru_cache(maxsize=1_000)
def codes_in(tag: str) -> tuple[str, ...]:
    """Return today's shortest code of each language in a tag: "id" for "in", "fr" for "fra"."""
    written = re.findall(r"(?<![\w-])([a-z]{2,3})(?:[-_]\w+)*(?![\w-])", tag.lower())
    codes = (code if code in folders.supported() else _standard(code) for code in written)
    return tuple(dict.fromkeys(code for code in codes if code and code not in _NO_LANGUAGE))


def _standard(code: str) -> str | None:
    from langcodes import Language

    language = Language.get(code)
    return language.language if language.is_valid() else None


def likely(at: NDArray[np.int64], edges: NDArray[np.int64], shares: Shares) -> NDArray[np.bool_]:
    """Return a row for each text of a `Numbered`, true for the supported languages it may be in.

    This is naive Bayes on words: score(language) = the sum of log share(word, language).
    `shares` has a row for each distinct word. A text with no known word may be in any language.
    """
    scores = _sums(at, edges, np.log(shares))
    return np.asarray(scores >= scores.max(axis=1, keepdims=True) - _MARGIN)


def likeliest(tokens: Numbered, tags: pl.Series | None = None) -> Numbers:
    """Return each text's place in `folders.supported`, or -1 if its language is none of them.

    That is so if all its tags say so or, with no tag, if its words are too rare in every language.
    """
    codes, languages = list(folders.supported()), folders.supported().values()
    is_word = tokens.distinct.str.contains(r"^\p{L}").to_numpy()
    logs = np.log(frequencies.in_supported(frequencies.keys(tokens.distinct)))
    # A run of an unspaced script is many words, which no list holds.
    letters = tokens.distinct.str.len_chars().to_numpy()
    for number, language in enumerate(languages):
        if language.foreign_letters:
            is_foreign = tokens.distinct.str.contains(language.foreign_letters).to_numpy()
            logs[is_foreign, number] -= 2 * _TAG_ODDS
        if language.is_unspaced and language.letters:
            is_run = logs[:, number] > np.log(2 * frequencies.UNLISTED)
            own = tokens.distinct.filter(is_run).str.count_matches(language.letters).to_numpy()
            # Of two that fit, the one with fewer scripts is likelier: Han alone is Chinese.
            scripts = language.letters.count("\\p")
            logs[is_run, number] = _STRANGE_WORD + 2 * own - letters[is_run] - scripts / 10
    scripted = (tokens.distinct.str.contains(each).to_numpy() for each in (_LATIN, _lettered()))
    strange = np.select(list(scripted), [_STRANGE_WORD, _STRANGE_OUTSIDE_LATIN], 0)
    by_word = np.column_stack([logs, strange]) * is_word[:, None]
    scores = _sums(tokens.at, tokens.edges, by_word.astype(np.float32))
    scores[:, 0] += _ENGLISH_ODDS
    scores[:, -1] -= _STRANGE_ODDS + _ENGLISH_ODDS
    if tags is not None and tags.count():
        given = tagged(tags)
        is_named = np.column_stack([given.list.contains(code) for code in codes])
        scores[:, :-1] += _TAG_ODDS * is_named
        has_tag = (given.list.len() > 0).to_numpy()
        scores[has_tag, -1] = np.where(is_named.any(axis=1), -np.inf, np.inf)[has_tag]
    best = scores.argmax(axis=1)
    return np.where(best == len(codes), -1, best)


def _lettered() -> str:
    """Return a pattern for a letter that some supported language uses."""
    return "|".join(each.letters or _LATIN for each in folders.supported().values())


def _sums(at: Numbers, edges: Numbers, by_word: Shares) -> Shares:
    uses = csr_array((np.ones(len(at), np.float32), at, edges), (len(edges) - 1, len(by_word)))
    return np.asarray(uses @ by_word)
