"""Whether an article resembles an event's posts: the check that Thapen et al. leave to the future.

Each word of a headline is taken to come, with equal odds, from the event or from the usual news.
Against the usual news alone, that gives a log-likelihood ratio:

    evidence = sum over words of ln(1/2 + 1/2 * share in the posts / share in the usual news)

So a rare word that many posts use counts for much, and a word that they do not use counts against:
the more so if it is a name, and most if it is a place, since those would have come from the event.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import polars as pl

from summaries.core.reading import Reading, read
from summaries.core.terms import phrases
from summaries.core.terms.contrast import HINT_G2, Contrast

MIN_VOICES = 2
MIN_SHARE = 0.02
FAMILIAR_SHARE = 0.05
PLACE_SHARE = 0.5
LEAST_ABOUT = 0.25
RAREST = 1 / 2_000
RAREST_SUBJECT = 1 / 200  # A keyword or a town is in the news now and then.
PRIOR_ARTICLES = 200
FROM_EVENT = {"headline": 0.5, "name": 0.85, "place": 0.999}
IN_A_PHRASE = 0.5
_BEFORE_A_PLACE = ["in", "near", "across"]


@dataclass(frozen=True)
class UsualNews:
    """How many of a sample of earlier articles hold each stem."""

    size: int
    holding: Callable[[str], int]


@dataclass(frozen=True)
class Clues:
    """Stems, with their shares of the posts: those that rose, the keyword's, and the area's."""

    risen: Mapping[str, float]
    subject: Mapping[str, float]
    place: Mapping[str, float]
    leading: Set[str]  # Those that rose enough to be terms.
    are_copied: bool  # The words rose only through copies of a text.

    @property
    def shares(self) -> dict[str, float]:
        return {**self.subject, **self.risen, **self.place}


@dataclass(frozen=True)
class Resemblance:
    evidence: float
    shared: list[str]  # Stems, the most telling first.
    share_of_posts: float  # Those that hold two of them.


def find_clues(
    contrast: Contrast, subject: Set[str], place: Set[str], *, are_copied: bool
) -> Clues:
    """A risen word's share is its excess, among the posts that hold a leading word: the others are
    the usual talk, and say nothing of the event.
    """
    stems, share = contrast.reading.stems, contrast.share
    risen = contrast.risen(HINT_G2, MIN_VOICES, MIN_SHARE)
    leading = contrast.risen(phrases.MIN_G2, phrases.MIN_VOICES, phrases.MIN_SHARE)
    about = max(contrast.shares_of(contrast.reading.held(leading.tolist()) > 0)[0], LEAST_ABOUT)
    used = [n for n in contrast.reading.numbers(sorted(subject)) if share[n] >= FAMILIAR_SHARE]
    return Clues(
        {stems[n]: min((share[n] - contrast.usual[n]) / about, 1) for n in risen},
        {stems[n]: share[n] for n in used},
        dict.fromkeys(sorted(place), PLACE_SHARE),
        {stems[n] for n in leading},
        are_copied,
    )


def resemblances(
    headlines: Sequence[str],
    contrast: Contrast,
    clues: Clues,
    usual: UsualNews,
) -> Iterator[Resemblance | None]:
    """Yield each headline's resemblance.

    None unless the headline holds a word that rose, or both the keyword and the area, and two
    voices use two of the shared words together. A copied text is one writer's, and stuffed with
    keywords it would match any news of the day: it has to hold most of the headline.
    """
    ratios = _ratios(contrast, clues, usual)
    familiar = {contrast.reading.stems[n] for n in np.flatnonzero(contrast.share >= FAMILIAR_SHARE)}
    heads = read(pl.Series(headlines, dtype=pl.String))
    for words, names in zip(heads.content(), _names(heads), strict=True):
        is_here = clues.place.keys() & words and clues.subject.keys() & words
        is_unquoted = clues.are_copied and 2 * sum(map(contrast.is_used, words)) <= len(words)
        if is_unquoted or not (clues.leading & set(words) or is_here):
            yield None
            continue
        parts = dict.fromkeys(words, "headline")
        for name, kind in names.items():
            if not contrast.is_used(name) and name not in clues.place:
                parts[name] = "name" if clues.place.keys() & words else kind
        yield _judge(_scores(parts, words, ratios, familiar), contrast, clues)


def _ratios(contrast: Contrast, clues: Clues, usual: UsualNews) -> dict[str, float]:
    """Return each clue's share of the posts over its share of the news.

    Where the store is small, the baseline's posts say how common a word is.
    """
    ratios = {}
    for stem, share in clues.shares.items():
        if stem in clues.subject or stem in clues.place:
            prior = RAREST_SUBJECT
        else:
            prior = max(contrast.usual[contrast.reading.number_of[stem]], RAREST)
        in_news = (usual.holding(stem) + PRIOR_ARTICLES * prior) / (usual.size + PRIOR_ARTICLES)
        ratios[stem] = share / max(in_news, RAREST)
    return ratios


def _scores(
    kinds: Mapping[str, str], order: list[str], ratios: Mapping[str, float], familiar: Set[str]
) -> dict[str, float]:
    """Return each word's evidence. Neighbours are seldom independent: the weaker counts half."""
    scores = {}
    for word, kind in kinds.items():
        ratio = max(ratios.get(word, 0), word in familiar or word in ratios)
        scores[word] = math.log(1 + FROM_EVENT[kind] * (ratio - 1))
    paired = (pair for pair in pairwise(order) if len(set(pair)) == 2)
    weaker = {min(pair, key=scores.__getitem__) for pair in paired}
    return {
        word: score * IN_A_PHRASE if score > 0 and word in weaker else score
        for word, score in scores.items()
    }


def _judge(scores: Mapping[str, float], contrast: Contrast, clues: Clues) -> Resemblance | None:
    shared = sorted((word for word in scores if scores[word] > 0), key=lambda word: -scores[word])
    said = [word for word in shared if word not in clues.place]
    # A post from the area need not name it.
    held = contrast.reading.held(contrast.reading.numbers(said)) + (len(said) < len(shared))
    if contrast.in_gist @ (held >= 2) < MIN_VOICES:
        return None
    return Resemblance(sum(scores.values()), shared, contrast.shares_of(held >= 2)[0])


def _names(headlines: Reading) -> list[dict[str, str]]:
    """Return the capitalised words that start no sentence, unless a headline capitalises all.

    Each is a "name", or a "place" if it follows a word such as "in".
    """
    is_capital = headlines.written.str.contains(r"^\p{Lu}").to_numpy() & headlines.is_content
    capitals, words = (
        np.bincount(headlines.row, flags, headlines.size)
        for flags in (is_capital, headlines.is_content)
    )
    follows_word = np.roll(headlines.is_word, 1) & (np.diff(headlines.row, prepend=-1) == 0)
    is_place = np.roll(headlines.written.is_in(_BEFORE_A_PLACE), 1)
    names: list[dict[str, str]] = [{} for _ in range(headlines.size)]
    for at in np.flatnonzero(is_capital & follows_word & (capitals < words)[headlines.row]):
        kind = "place" if is_place[at] else "name"
        names[headlines.row[at]][headlines.stems[headlines.stem[at]]] = kind
    return names
