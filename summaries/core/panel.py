"""Five posts that say the most between them: different texts, by different people."""

from collections.abc import Sequence

import numpy as np

from summaries.core.ranking import TOP_POSTS
from summaries.core.reading import Flags, Numbers, Reading, Weights

SAID_ALREADY = 0.4
SHORT_WORDS = 10
REPLY = 0.6
ALIKE = 0.7


def panel(
    reading: Reading, value: Weights, pools: Sequence[Flags], text: Numbers, person: Numbers
) -> list[int]:
    """Return up to five rows, taking the best from each pool in turn.

    A post scores the value of its words over the root of their number. Once a word has been said
    it loses value, as in SumBasic (Nenkova and Vanderwende 2005). Rows that share a number in
    `text` or `person`, or most of their words, are not both taken.
    """
    holds, value = reading.holds, value.copy()
    length = np.diff(holds.indptr)
    ease = _ease(reading) / np.sqrt(np.maximum(length, SHORT_WORDS))
    is_free = np.ones(reading.size, bool)
    chosen: list[int] = []
    for turn in range(TOP_POSTS * len(pools)):
        pool = pools[turn % len(pools)] & is_free
        if len(chosen) == TOP_POSTS or not pool.any():
            continue
        row = int(np.where(pool, (holds @ value * ease).round(9), -1).argmax())
        chosen.append(row)
        words = holds.indices[holds.indptr[row] : holds.indptr[row + 1]]
        value[words] *= SAID_ALREADY
        shared = reading.held(words)
        is_alike = shared >= ALIKE * (length + len(words) - shared)
        is_free &= (text != text[row]) & (person != person[row]) & ~is_alike
    return chosen


def _ease(reading: Reading) -> Weights:
    """Return how well each text reads alone: less if it is a reply, or a heap of tags and names."""
    is_tag, is_mention = (np.isin(reading.stem, reading.numbers([mark])) for mark in "#@")
    is_first = np.diff(reading.row, prepend=-1) != 0
    marks, words, replies = (
        np.bincount(reading.row, flags, reading.size)
        for flags in (is_tag | is_mention, reading.is_word, is_mention & is_first)
    )
    return np.asarray(np.where(replies, REPLY, 1) * (words + 1) / (words + 1 + 3 * marks))
