"""Finding the gazetteer's names in texts, and what the words round each one say of it."""

from itertools import count

import numpy as np
import polars as pl
from numpy.typing import NDArray

from detection.core.geo import spelling
from detection.core.geo.gazetteer import Gazetteer
from detection.core.text import hashtags
from detection.core.text.numbered import Numbered, Numbers
from detection.core.text.tokens import EMOJI, LINK, as_written, neighbour

PIN = "📍"
_MARK = r"[,.;:!?\n|/()@]"
# The place is in a text's opening, and a longer one would only add pairs of names to weigh.
_MAX_CHARACTERS = 2000

_AFTER_PIN = 30
_IN_PINNED_LINE = 5
_LOWER_CASE = 0.1
_IN_LONGER_NAME = 0.1


def find(texts: pl.Series, gazetteer: Gazetteer) -> pl.DataFrame:
    """Return a row for each name in each text, the longest where names overlap.

    `row` is the text's position, `start` and `stop` number the words, and `key` is the name.
    `cue` is how many times likelier its neighbours make it a place, and `form` its capitals.
    `joins_next` says that the next name follows at once or after a comma.
    """
    words, kinds = _words(texts, gazetteer)
    named = _with_surroundings(_longest(_spans(words, gazetteer)), words, kinds)
    gap = neighbour(pl.col("start"), 1) - pl.col("stop")
    joins_next = ((gap == 0) | ((gap == 1) & pl.col("precedes_comma"))).fill_null(False)
    before = pl.col("before").replace_strict(spelling.cues("before"), default=1.0)
    after = pl.col("after").replace_strict(spelling.cues("after"), default=1.0)
    is_in_longer_name = (pl.col("follows_name") & (before == 1)) | (
        pl.col("precedes_name") & (after == 1)
    )
    pin = pl.when(pl.col("before") == PIN).then(_AFTER_PIN).when("is_pinned").then(_IN_PINNED_LINE)
    return named.select(
        *("row", "start", "stop", "key", "is_tag", "is_upper", "is_pinned", "precedes_comma"),
        joins_next=joins_next,
        cue=before * after * pin.otherwise(1),
        form=pl.when("is_lower")
        .then(_LOWER_CASE)
        .when(is_in_longer_name)
        .then(_IN_LONGER_NAME)
        .otherwise(1),
    )


def _words(texts: pl.Series, gazetteer: Gazetteer) -> tuple[Numbered, pl.DataFrame]:
    """Return the folded words, and how each of `distinct` is written. Hashtags are taken apart."""
    # "@ Leeds" is how apps write a check-in.
    pinned = pl.lit(texts).str.head(_MAX_CHARACTERS).str.replace_all(r"(?:^|\s)@ ", PIN)
    chunks = as_written(
        pl.select(spelling.without_stops(pinned)).to_series(), spelling.WORD, _MARK, EMOJI
    )
    token, part = pl.col("token"), pl.col("part")
    is_tag = token.str.starts_with("#")
    parts = chunks.distinct.to_frame("token").with_columns(part=_parts(chunks.distinct, gazetteer))
    kinds = parts.explode("part", empty_as_null=False).select(
        word=spelling.fold(part),
        cue=spelling.cue_key(part),
        is_tag=is_tag,
        is_upper=part.str.contains(r"^\p{Lu}+$"),
        is_capitalised=part.str.contains(r"^\p{Lu}.") & ~is_tag,
        is_lower=part.str.contains(r"^\p{Ll}") & ~is_tag,
    )
    return chunks.expanded(Numbered.in_turn(kinds["word"], parts["part"].list.len())), kinds


def _parts(tokens: pl.Series, gazetteer: Gazetteer) -> pl.Series:
    """Part a hashtag at underscores and capitals or, if it has none, round a famous name."""
    rows = tokens.str.starts_with("#").arg_true()
    tags = tokens[rows].str.slice(1)
    run_on = tags.str.contains(r"^(?:[A-Za-z][a-z]{8,}|[A-Z]{9,})[0-9]*$").arg_true()
    if len(run_on):
        marked = [f"_{key}_" for key in gazetteer.famous]
        cut = (
            tags[run_on]
            .str.to_lowercase()
            .str.replace_many(gazetteer.famous, marked, leftmost=True)
        )
        # The name must open or close the tag, and leave a word: not #comparison or #american.
        is_whole = cut.str.contains("^_|_[0-9]*$") & ~cut.str.contains("^[a-z]_|_[a-z]{1,2}$")
        tags.scatter(run_on.filter(is_whole), cut.filter(is_whole))
    tags = pl.repeat(None, len(tokens), dtype=pl.String, eager=True).scatter(rows, tags)
    in_words = spelling.parted(pl.lit(tokens)).str.split(" ")
    return pl.select(pl.coalesce(hashtags.words(pl.lit(tags)), in_words)).to_series()


def _with_surroundings(spans: pl.DataFrame, words: Numbered, kinds: pl.DataFrame) -> pl.DataFrame:
    starts, lasts = spans["start"].to_numpy(), spans["stop"].to_numpy() - 1
    first, last = kinds[words.at[starts]], kinds[words.at[lasts]]
    # Past a text's edge the number is -1, which takes a row of nulls.
    padded = pl.concat([kinds, kinds.clear(1)])
    before, after = padded[words.beside(starts, -1)], padded[words.beside(lasts, 1)]
    return spans.with_columns(
        first["is_tag"],
        first["is_lower"],
        row=pl.Series(words.rows[starts], dtype=pl.UInt32),
        # In "HELP US" the capitals are shouting.
        is_upper=first["is_upper"]
        & ~(before["is_upper"] & before["is_capitalised"]).fill_null(False),
        before=before["cue"],
        after=after["cue"],
        follows_name=(before["is_capitalised"] & ~first["is_tag"]).fill_null(False),
        precedes_name=(after["is_capitalised"] & ~last["is_tag"]).fill_null(False),
        precedes_comma=after["word"].eq_missing(","),
        is_pinned=_is_pinned(starts, words, kinds),
    )


def _is_pinned(positions: Numbers, words: Numbered, kinds: pl.DataFrame) -> NDArray[np.bool_]:
    """A pin holds to the end of its line, or to a link or hashtag."""
    is_pin = kinds["word"] == PIN
    marks = words.where(is_pin | kinds["word"].is_in(["\n", LINK]) | kinds["is_tag"])
    # The first position stands in for a mark where none comes sooner.
    latest = np.append(0, marks)[marks.searchsorted(positions, "right")]
    return np.asarray(
        is_pin.to_numpy()[words.at[latest]] & (words.rows[latest] == words.rows[positions])
    )


def _spans(words: Numbered, gazetteer: Gazetteer) -> pl.DataFrame:
    """Return `start`, `stop` and `key` of every run of words that is a name."""
    found = []
    # Each run is an index into `keys`, so that each distinct run is looked up once.
    starts, runs, keys = np.arange(len(words.at)), words.at, words.distinct
    for length in count(1):
        named = np.flatnonzero(gazetteer.is_name(keys)[runs])
        span = {"start": starts[named], "stop": starts[named] + length, "key": keys[runs[named]]}
        found.append(pl.DataFrame(span))
        opening = np.flatnonzero(gazetteer.opens_name(keys)[runs])
        following = words.beside(starts[opening], length)
        going_on = opening[following >= 0]
        if not len(going_on):
            break
        pairs = runs[going_on] * len(words.distinct) + following[following >= 0]
        pairs, runs = np.unique(pairs, return_inverse=True)
        heads, tails = np.divmod(pairs, len(words.distinct))
        starts, keys = starts[going_on], keys[heads] + " " + words.distinct[tails]
    return pl.concat(found)


def _longest(spans: pl.DataFrame) -> pl.DataFrame:
    ordered = spans.sort("start", "stop", descending=[False, True])
    return ordered.filter(pl.col("stop") > pl.col("stop").cum_max().shift(fill_value=0))
