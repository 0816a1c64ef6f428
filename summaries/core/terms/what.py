"""What happened, in a few of the posts' own words: "Tornado warning", "Asthma and smog"."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from summaries.core.reading import UNSPACED, Flags, Numbers, content_stems, stems_of
from summaries.core.terms import phrases
from summaries.core.terms.contrast import HINT_G2, Contrast

MOST_WORDS = 3
MOST_POSTS = 0.5  # A word that so many hold is the subject, whether or not it rose.
IN_PHRASE = 0.15  # Of those who use a word, so many must write the phrase.
SECOND = 0.25  # Of the rise, so much must hold a second thing.
AS_NOUN = 1 / 3
HARDLY = 0.1
# English, as no tagger is shipped. Elsewhere more words pass for nouns.
_BEFORE_A_VERB = """i we you he she they it to is are was were be been am s m re ll t not so too
    very have has had will would can could should must may might just who that and"""

Stems = tuple[int, ...]


@dataclass(frozen=True)
class Wording:
    """Chooses among the words of a contrast's gist. It never uses the stems in `unsaid`."""

    contrast: Contrast
    unsaid: Set[str]
    excess: float  # The share of the posts that were not expected.

    def parts(self, keywords: Sequence[str]) -> list[str]:
        """Return one thing or two, in lower case, or none if the posts share no word.

        The first is the keyword, or else the commonest word that rose. The second is the next
        term that reads as a noun. Each is given in the phrase that people put it in.
        """
        name = self._name(keywords[0]) if keywords else tuple(self._leading[:1])
        if not (name or keywords):
            return []
        first = self._grown(name, MOST_WORDS)
        said = self._written(first) if first else ""
        if keywords and first == name and (not said or said.endswith("ed") or " " in keywords[0]):
            said = keywords[0]
        stems = self.contrast.reading.stems
        used = {stems[stem] for stem in first} | stems_of(*keywords)
        for stem in self._seconds(first, is_keyword=bool(keywords)):
            if not (phrases.overlaps(stems[stem], used) or stems[stem] in said):
                second = self._grown((stem,), MOST_WORDS - 1, without=first)
                if (more := self._written(second)).endswith("ed") and len(second) == 1:
                    return [f"{said} {more}"]
                if self._is_noun(second):
                    return [said, more]
        return [said]

    def _seconds(self, first: Stems, *, is_keyword: bool) -> list[int]:
        """Return the terms that a quarter of the rise holds.

        After a bare keyword it is enough that they do so together, unless the place is a term.
        """
        contrast = self.contrast
        needed = SECOND * (self.excess if is_keyword else 1)
        terms = [stem for stem in self._terms if stem not in first and len(first) < MOST_WORDS]
        if large := [n for n in terms if contrast.share[n] - contrast.usual[n] >= needed]:
            return large
        now, before = contrast.shares_of(contrast.reading.held(terms) > 0)
        is_bare = is_keyword and len(first) <= 1 and len(self._terms) == len(self._risen)
        return [n for n in self._risen if n in terms] if is_bare and now - before >= needed else []

    def _name(self, keyword: str) -> Stems:
        """Return the keyword's stems, or none if the posts never write it."""
        name = tuple(self.contrast.reading.numbers(stems := content_stems(keyword)))
        return name if name and len(name) == len(stems) and len(self._starts(name)) else ()

    @cached_property
    def _risen(self) -> list[int]:
        """The stems that pass the test for terms, the most significant first."""
        return list(
            map(int, self.contrast.risen(phrases.MIN_G2, phrases.MIN_VOICES, phrases.MIN_SHARE))
        )

    @cached_property
    def _terms(self) -> list[int]:
        return self._ranked(self._risen)

    @cached_property
    def _leading(self) -> list[int]:
        common = (self.contrast.share >= MOST_POSTS) & (self.contrast.voices >= 2)
        return self._ranked(self._terms + np.flatnonzero(common).tolist())

    def _ranked(self, stems: list[int]) -> list[int]:
        sayable = set(filter(self._is_sayable, stems))
        return sorted(sayable, key=lambda stem: (-self.contrast.share[stem], stem))

    @cached_property
    def _may_follow(self) -> Flags:
        """For each token, whether it can be part of a phrase."""
        reading = self.contrast.reading
        risen = self.contrast.risen(HINT_G2, 2, 0).tolist()
        allowed = [stem for stem in risen if self._is_sayable(stem)] + self._leading
        return np.asarray(np.isin(reading.stem, allowed) & reading.is_content)

    def _is_sayable(self, stem: int) -> bool:
        is_unsaid = phrases.overlaps(self.contrast.reading.stems[stem], self.unsaid)
        return bool(self._is_mostly_content[stem]) and not is_unsaid

    @cached_property
    def _is_mostly_content(self) -> Flags:
        """For each stem. A stop word passes for content where a post's language is mistaken."""
        reading = self.contrast.reading
        in_gist = reading.row < self.contrast.gist_size
        votes = np.where(reading.is_content[in_gist], 1, -1)
        return np.bincount(reading.stem[in_gist], votes, len(reading.stems)) > 0

    def _grown(self, stems: Stems, most_words: int, without: Stems = ()) -> Stems:
        """Add a neighbour that rose, on either side, while enough of their users do."""
        reading = self.contrast.reading
        if not stems:
            return ()
        needed = max(IN_PHRASE * self._voices(self._starts(stems)), 2)
        while len(stems) < most_words:
            starts, options = self._starts(stems), []
            for step in (-1, len(stems)):
                new = (starts + step).clip(0, len(reading.row) - 1)
                new = new[(reading.row[new] == reading.row[starts]) & self._may_follow[new]]
                for stem in set(reading.stem[new].tolist()) - {*stems, *without}:
                    longer = (stem, *stems) if step < 0 else (*stems, stem)
                    options.append((self._voices(new[reading.stem[new] == stem]), longer))
            if not options or max(options)[0] < needed:
                break
            stems = max(options)[1]
        return stems

    def _starts(self, stems: Stems) -> Numbers:
        """Return where the gist writes this phrase. A stop word that shares a stem is not it."""
        reading = self.contrast.reading
        gist = np.searchsorted(reading.row, self.contrast.gist_size) - len(stems) + 1
        starts = np.flatnonzero(reading.stem[: max(gist, 0)] == stems[0])
        for offset, stem in enumerate(stems):
            at = starts + offset
            is_next = (reading.stem[at] == stem) & (reading.row[at] == reading.row[starts])
            starts = starts[is_next & reading.is_content[at]]
        return starts

    def _voices(self, tokens: Numbers) -> float:
        rows = np.unique(self.contrast.reading.row[tokens])
        return round(float(self.contrast.in_gist[rows].sum()), 6)

    def _written(self, stems: Stems) -> str:
        """Return the commonest form that names the thing in general.

        So "flooded", "a refugee" and "refugee camp" hardly count beside "flood" and "refugees".
        """
        reading, starts = self.contrast.reading, self._starts(stems)
        words = [reading.written.gather(starts + n).str.to_lowercase() for n in range(len(stems))]
        is_one = self._before(starts).is_in(["a", "an"]) | words[-1].str.ends_with("ed")
        weights = np.where(is_one.to_numpy() | self._goes_on(starts + len(stems)), HARDLY, 1)
        weights *= self.contrast.in_gist[reading.row[starts]]
        space = "" if (reading.joint[starts + len(stems) - 1] == UNSPACED).all() else " "
        forms = Counter[str]()
        for *form, weight in zip(*words, weights.tolist(), strict=True):
            forms[space.join(form)] += weight
        return max(sorted(forms), key=lambda form: round(forms[form], 6))

    def _is_noun(self, stems: Stems) -> bool:
        """Whether it often stands apart from other content words, and not where a verb would."""
        starts = self._starts(stems)
        is_apart = ~self._goes_on(starts) & ~self._goes_on(starts + len(stems))
        is_apart &= ~self._before(starts).is_in(_BEFORE_A_VERB.split()).to_numpy()
        return bool(is_apart.mean() >= AS_NOUN)

    def _goes_on(self, tokens: Numbers) -> Flags:
        """Return whether each of these tokens and the one before are content words of one text."""
        return np.asarray(self._joins_last[tokens])

    @cached_property
    def _joins_last(self) -> Flags:
        reading = self.contrast.reading
        joins = reading.is_content[1:] & reading.is_content[:-1] & (np.diff(reading.row) == 0)
        return np.pad(joins, 1)

    def _before(self, tokens: Numbers) -> pl.Series:
        return self.contrast.reading.written.gather((tokens - 1).clip(0)).str.to_lowercase()
