"""Explaining an event under `best`: its phrases, its causes, its top posts and its news."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl

from detection.core.geo import spelling
from detection.core.text.voices import Voices
from summaries.core import quotes, titles
from summaries.core.abuse import is_abusive_word
from summaries.core.explanation import Explanation
from summaries.core.limits import BEYOND_DOUBT
from summaries.core.news.linking import ArticleIndex, link_resembling
from summaries.core.news.resemblance import find_clues
from summaries.core.panel import Panel
from summaries.core.reading import Flags, read, stems_of
from summaries.core.terms import causes
from summaries.core.terms.contrast import Contrast
from summaries.core.terms.phrases import Phrase, phrases
from summaries.core.terms.what import MOST_POSTS, Wording

BASELINE_PARTS = ("is_local", "is_early", "is_old")
MIN_COPIES = 5
NOTABLE_COPIES = 0.2  # Of the posts.
CAMPAIGN_COPIES = 2 / 3  # Of the posts beyond those expected.
COMMON, MOST_COMMON = 0.03, 60
QUOTES = 3  # The others stand in if the first is erased.
TELLING = 0.25  # Of the posts beyond those expected.


class Gist:
    """An event's posts beside their baseline. Both have `text` and `author`.

    The baseline also has the flags of `Contrast`. `keywords` are the group's name,
    then its aliases. `excess` is the share of the posts that were not expected.
    `address` is the area's name, and after commas those of what it lies in.
    """

    def __init__(
        self,
        posts: pl.DataFrame,
        baseline: pl.DataFrame,
        keywords: Sequence[str],
        address: str,
        excess: float,
    ) -> None:
        self._posts, self._keywords = posts, keywords
        self._excess = excess
        self._reading = read(pl.concat([posts["text"], baseline["text"]]))
        self._in_gist = np.arange(self._reading.size) < len(posts)
        # The gist and the baseline each hear a person, or a text, once.
        self.voices = Voices.of(posts)
        self._voices = self.voices, Voices.of(baseline)
        self._parts = [np.pad(baseline[flag], (len(posts), 0)) for flag in BASELINE_PARTS]
        self._place = stems_of(address)
        self._panel = Panel(self._reading, posts["text"], self.voices, stems_of(*keywords))

    @staticmethod
    def read_together(texts: pl.Series) -> None:
        """Have the texts of several gists and baselines `remembered`."""
        distinct = texts.unique(maintain_order=True)
        read(distinct)
        Voices.read_together(distinct)

    def profile(self) -> dict[str, float]:
        """Return the words that rose. An area's name says nothing of what happened in it."""
        contrast, _ = self._findings
        return {stem: n for stem, n in contrast.profile().items() if stem not in self._place}

    def common_words(self, least_share: float = COMMON) -> list[str]:
        """Return the stems that so many of the voices use, and at least two, commonest first."""
        contrast, stems = self._by_voice, self._reading.stems
        common = np.flatnonzero((contrast.share >= least_share) & (contrast.voices >= 2))
        ranked = (stems[n] for n in common[np.argsort(-contrast.share[common], kind="stable")])
        return [stem for stem in ranked if stem not in self._place][:MOST_COMMON]

    def what(self, place_names: Sequence[str]) -> str:
        """Return what happened, without these words for where. It is empty if nothing is shared."""
        reading = self._reading
        keys = spelling.keys(pl.Series(place_names, dtype=pl.String))
        # A Chinese or Japanese word is folded to spaced letters, and so to a whole key.
        where = [*keys, *" ".join(keys).split()]
        used = np.flatnonzero(self._in_gist[reading.row] & reading.is_content)
        words = pl.DataFrame({"word": reading.written[used], "stem": reading.stem[used]}).unique()
        is_place = words.select(spelling.fold(pl.col("word")).is_in(where)).to_series()
        unsaid = {
            reading.stems[n]
            for n in words.filter(is_place | is_abusive_word(words["word"]))["stem"]
        }
        wording = Wording(
            self._findings[0], (unsaid | self._place) - self._panel.subject, self._excess
        )
        return titles.what(wording.parts(self._keywords), self._cleaned)

    def quotes(self, what: str, place_names: Sequence[str]) -> list[int]:
        """Return the typical posts that read best alone. They say what and where, if any does."""
        texts = self._cleaned
        pool = quotes.is_quotable(self._posts["text"]) & (texts != "")
        for wanted in (
            quotes.says(texts, [what, *self._keywords]),
            quotes.is_whole(texts),
            quotes.is_plain(texts),
            quotes.says(texts, place_names),
        ):
            pool = pool & wanted if (pool & wanted).any() else pool
        rows = np.pad(pool.to_numpy(), (0, self._reading.size - len(pool)))
        return self._panel.choose(np.sqrt(self._findings[0].typicality), [rows])[:QUOTES]

    def explain_thinly(self) -> Explanation:
        """Return the gist's top posts (GTT) alone."""
        return Explanation(self._panel.choose(self._by_voice.typicality, [self._in_gist]))

    def explain(self, articles: ArticleIndex, place_name: str) -> Explanation:
        """`place_name` is the town or region where it happened, if any."""
        contrast, found = self._findings
        by_cause = causes.causes(found, contrast.in_gist)
        copied = self._most_copied()
        is_notable = copied.sum() >= max(NOTABLE_COPIES * len(self._posts), MIN_COPIES)
        pools = [causes.holders(cause) for cause in by_cause] + [copied] * int(is_notable)
        place_word = max(re.findall(r"\w+", place_name), key=len, default="")
        clues = find_clues(
            contrast,
            self._panel.subject or set(self.common_words(MOST_POSTS)),
            stems_of(place_word),
            are_copied=contrast is not self._by_voice,
        )
        return Explanation(
            gist_top=self._panel.choose(contrast.typicality, [self._in_gist]),
            summary_top=self._panel.choose(np.sqrt(contrast.news_value), pools)
            if self._tell(contrast, found)
            else [],
            terms=[phrase.term for phrase in causes.in_turn(by_cause)],
            news=link_resembling(contrast, clues, place_word, articles),
            copied_posts=int(copied.sum()) if is_notable else 0,
        )

    @cached_property
    def _cleaned(self) -> pl.Series:
        return quotes.cleaned(self._posts["text"])

    @cached_property
    def _by_voice(self) -> Contrast:
        weight = np.concatenate([voices.weights for voices in self._voices])
        return Contrast(self._reading, len(self._posts), weight * self._is_compared, *self._parts)

    @cached_property
    def _is_compared(self) -> Flags:
        """Against a baseline that is mostly in other languages, every word would seem to rise."""
        is_alike = self._reading.in_language_of_first(len(self._posts))
        is_mostly_alike = 2 * is_alike.sum() >= len(is_alike)
        return np.pad(is_alike | is_mostly_alike, (len(self._posts), 0), constant_values=True)

    @cached_property
    def _findings(self) -> tuple[Contrast, list[Phrase]]:
        """Copies count once, unless they are most of the rise and nothing else stands out."""
        named = stems_of(*self._keywords[:1]) | self._place
        found = phrases(self._by_voice, named)
        repeats = len(self._posts) - len(np.unique(self.voices.text))
        if not found and repeats >= max(
            CAMPAIGN_COPIES * self._excess * len(self._posts), MIN_COPIES
        ):
            weight = np.concatenate([voices.by_person().weights for voices in self._voices])
            by_person = replace(self._by_voice, weight=weight * self._is_compared)
            if found := phrases(by_person, named):
                return by_person, found
        return self._by_voice, found

    def _most_copied(self) -> Flags:
        text = self.voices.text
        is_copy = text == np.bincount(text, minlength=1).argmax()
        return np.pad(is_copy, (0, self._reading.size - len(text)))

    def _tell(self, contrast: Contrast, found: list[Phrase]) -> bool:
        """Whether the phrases account for the rise.

        Often the keyword itself is what happened, and only a phrase that holds it says more.
        """
        if not found:
            return False
        share, _ = contrast.shares_of(causes.holders(found))
        holds_keyword = not found[0].stems.isdisjoint(self._panel.subject)
        is_sure = found[0].term.p_value < BEYOND_DOUBT
        return share >= TELLING * self._excess or holds_keyword or is_sure
