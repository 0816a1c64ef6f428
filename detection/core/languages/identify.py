"""Which language a text is in: by its source's tag or, without one, by its words."""

import re
from functools import lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array

from detection.core.languages import folders
from detection.core.languages.frequencies import Shares

# A language at least a third as likely as the likeliest is not ruled out.
_MARGIN = np.log(3)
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
    uses = csr_array((np.ones(len(at), np.float32), at, edges), (len(edges) - 1, len(shares)))
    scores = uses @ np.log(shares)
    return np.asarray(scores >= scores.max(axis=1, keepdims=True) - _MARGIN)
