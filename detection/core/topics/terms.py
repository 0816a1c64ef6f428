"""Posts as sets of terms, hashed into a fixed number of columns.

Hashing keeps memory flat however many words a stream coins, and leaves no word in stored state.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray
from scipy.sparse import csr_array
from xxhash import xxh3_64_intdigest

from detection.core.languages.words import Words, event_words, stems
from detection.core.text import hashtags
from detection.core.text.numbered import Numbered
from detection.core.text.scripts import CHINESE_OR_JAPANESE
from detection.core.text.tokens import as_written
from detection.core.topics.sparse import Flags, Ints, from_cells, row_best

COLUMNS = 2**18
WORD_COLUMNS = COLUMNS - 2**13  # The others are for places.
MIN_WORDS = 5
MAX_CHARACTERS = 1_000


@dataclass(frozen=True)
class Bags:
    """`terms` has a row for each post, with 1 in the column of each term that it holds."""

    terms: csr_array
    hashtags: csr_array  # The terms that are a whole hashtag.
    is_short: Flags
    is_repetitive: Flags

    def take(self, rows: Ints) -> "Bags":
        return Bags(**{name: value[rows] for name, value in vars(self).items()})


def bags(texts: pl.Series) -> Bags:
    """Also mark what the paper leaves out: posts under 5 words, or over half one word."""
    words = _words(texts)
    tokens, lengths = words.distinct, np.diff(words.edges)
    uses = from_cells(words.rows, words.at, (len(texts), len(tokens)))
    is_full = ~Words(words).are("stop_words")
    full = from_cells(words.rows[is_full], words.at[is_full], (len(texts), len(tokens)))
    terms = terms_of(tokens)
    terms = terms.with_columns(column=columns(terms["term"]))
    shape = len(tokens), COLUMNS
    held, tagged = (
        (full @ from_cells(part["row"].to_numpy(), part["column"].to_numpy(), shape)).sign()
        for part in (terms, terms.filter("is_hashtag"))
    )
    _, commonest = row_best(uses, uses.data)
    is_repetitive = (2 * commonest > lengths) & (commonest > 1)
    return Bags(held, tagged, lengths < MIN_WORDS, is_repetitive)


def with_places(words: Bags, rows: Ints, place_ids: Ints) -> Bags:
    """Add a term for each place that a post names, the same in every language."""
    cells = WORD_COLUMNS + place_ids % (COLUMNS - WORD_COLUMNS)
    return replace(words, terms=words.terms + from_cells(rows, cells, words.terms.shape).sign())


def terms_of(tokens: pl.Series) -> pl.DataFrame:
    """Return `row`, `term`, `is_hashtag` and a `word` fit to show, for each term of each token.

    #امطار_الكويت gives its words. So does #HighParkFire, and itself too, to meet #highparkfire.
    A word of one or two letters is a stop word in nearly every language, so it gives no term,
    unless it is Chinese or Japanese. Other stop words depend on the text, and are the caller's.
    """
    token, word = pl.col("token"), pl.col("word")
    numbered = tokens.to_frame("token").with_row_index("row")
    is_tag = token.str.starts_with("#")
    tags = numbered.filter(is_tag).with_columns(word=hashtags.words(token))
    run_on = tags.filter(word.list.len() > 1, ~token.str.contains("_"))
    parts = tags.select("row", "word", is_hashtag=word.list.len() == 1).explode("word").drop_nulls()
    is_stop = pl.Series(Words(Numbered.of(tags["word"])).are("stop_words"))
    words = pl.concat(
        [
            numbered.filter(~is_tag).select("row", word=token, is_hashtag=False),
            parts.filter(pl.col("is_hashtag") | ~pl.lit(is_stop)),
            run_on.select("row", word=token.str.strip_prefix("#"), is_hashtag=True),
        ]
    )
    is_long = (word.str.len_chars() > 2) | word.str.contains(f"{CHINESE_OR_JAPANESE}{{2}}")
    words = words.filter(is_long, word.str.contains(r"\p{L}")).with_columns(word.str.to_lowercase())
    return words.with_columns(term=stems(words["word"]))


def columns(terms: pl.Series) -> NDArray[np.int32]:
    keys = terms.cast(pl.Binary).to_list()
    hashes = np.fromiter(map(xxh3_64_intdigest, keys), np.uint64, len(keys))
    return (hashes % WORD_COLUMNS).astype(np.int32)


@cache
def trigger_columns() -> Ints:
    """Return the terms that say what happened, such as "fire" and "إخلاء"."""
    return columns(terms_of(pl.Series(event_words()))["term"])


def spellings(texts: pl.Series) -> dict[int, str]:
    """Return the commonest word of each column that these texts use."""
    written = _words(texts)
    tokens = written.frame()["token"].filter(~Words(written).are("stop_words"))
    words = terms_of(tokens).group_by("word", "term").len().sort("len", "word")
    return dict(zip(columns(words["term"]).tolist(), words["word"], strict=True))


def bag_hashes(terms: csr_array) -> Ints:
    """Return a number for each post, which is the same for posts with the same terms."""
    mixed = (terms.indices.astype(np.uint64) + 1) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(29))) * np.uint64(0xBF58476D1CE4E5B9)
    sums = np.append(np.uint64(0), np.cumsum(mixed))
    return np.asarray(np.diff(sums[terms.indptr]).view(np.int64))


def _words(texts: pl.Series) -> Numbered:
    """Return each word or hashtag as written. Links and mentions are none."""
    return as_written(texts.str.head(MAX_CHARACTERS))
