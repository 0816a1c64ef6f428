"""Five posts that say the most between them: different texts, by different people."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix

from detection.core.text.copies import quotations
from detection.core.text.tokens import LINK
from detection.core.text.voices import Voices
from summaries.core.paper.ranking import TOP_POSTS
from summaries.core.reading import Flags, Numbers, Reading, Weights

SAID_ALREADY = 0.4
SHORT_WORDS = 12
REPLY = 0.6
SOURCED = 1.25
ONLY_TAGGED = 0.5
ALIKE = 0.7


@dataclass(frozen=True)
class Panel:
    """Chooses among `texts`, which open the reading. `subject` are the keyword's stems."""

    reading: Reading
    texts: pl.Series
    voices: Voices
    subject: Set[str]

    def choose(self, value: Weights, pools: Sequence[Flags]) -> list[int]:
        """Return up to five rows, taking the best from each pool in turn.

        A post scores the value of its words over the root of their number. Once a word has been
        said it loses value, as in SumBasic (Nenkova and Vanderwende 2005). Two posts that
        quote the same words are not both taken.
        """
        holds, value = self.reading.holds, value.copy()
        length = np.diff(holds.indptr)
        is_free = np.arange(self.reading.size) < len(self.texts)
        rows, runs = self._runs
        chosen: list[int] = []
        for turn in range(TOP_POSTS * len(pools)):
            pool = pools[turn % len(pools)] & is_free
            if len(chosen) == TOP_POSTS or not pool.any():
                continue
            score = (self._said @ value + 1e-3) * self._ease / np.sqrt(length.clip(SHORT_WORDS))
            chosen.append(row := int(np.where(pool, score.round(9), -1).argmax()))
            words = holds.indices[holds.indptr[row] : holds.indptr[row + 1]]
            value[words] *= SAID_ALREADY
            shared = self.reading.held(words.tolist())
            is_alike = shared >= ALIKE * (length + len(words) - shared)
            text, person = self.voices.text, self.voices.person
            is_free[: len(text)] &= (text != text[row]) & (person != person[row])
            is_free &= ~is_alike
            is_free[rows[np.isin(runs, runs[rows == row])]] = False
        return chosen

    @cached_property
    def _runs(self) -> tuple[Numbers, Numbers]:
        runs = quotations(self.texts)
        return runs["row"].to_numpy(), runs["run"].to_numpy()

    @cached_property
    def _prose(self) -> csr_matrix:
        return self.reading.holds_among(self.reading.is_content & ~self.reading.in_hashtag)

    @cached_property
    def _said(self) -> csr_matrix:
        return self._prose.maximum(self.reading.holds * ONLY_TAGGED)

    @cached_property
    def _ease(self) -> Weights:
        """How well each text reads alone: less if it is a reply, is a heap of tags and names, or
        has the keyword only as a tag, and more if it links to a source.
        """
        reading = self.reading
        is_tag, is_mention = (np.isin(reading.stem, reading.numbers([mark])) for mark in "#@")
        is_first = np.diff(reading.row, prepend=-1) != 0
        marks, words, replies = (
            np.bincount(reading.row, flags, reading.size)
            for flags in (is_tag | is_mention, reading.is_word, is_mention & is_first)
        )
        on_subject = self._prose[:, reading.numbers(self.subject)].getnnz(axis=1)
        ease = np.where(replies, REPLY, 1) * np.where(on_subject, 1, ONLY_TAGGED)
        ease[reading.row[np.isin(reading.stem, reading.numbers([LINK]))]] *= SOURCED
        return np.asarray(ease * (words + 1) / (words + 1 + 2 * marks))
