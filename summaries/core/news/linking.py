"""The articles to show beside an event: those that resemble its posts, each text once."""

import math
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Protocol

import polars as pl

from summaries.core.news.resemblance import Clues, Resemblance, UsualNews, resemblances
from summaries.core.paper.news import TOP_ARTICLES, Document, Link
from summaries.core.reading import read, stems_of
from summaries.core.terms.contrast import Contrast
from summaries.core.terms.phrases import spelling

RELEVANT_ARTICLES = 10
FEWEST_ARTICLES = 300
SEARCHED_WORDS = 12
OPENING_CHARACTERS = 300
SYNDICATED = 0.75

Found = tuple[Document, Resemblance]


class ArticleIndex(Protocol):
    """The news of an event's days."""

    def size(self) -> int: ...

    def holding_two(self, words: Sequence[str]) -> Sequence[Document]: ...

    def usual(self) -> UsualNews: ...

    def far_places(self, headlines: Sequence[str]) -> Mapping[int, list[str]]:
        """Return the places in each headline that names only places far from the event."""


def link_resembling(
    contrast: Contrast, clues: Clues, place_word: str, articles: ArticleIndex
) -> list[Link]:
    """Return up to five links, best first. The earliest report is always among them.

    Some ten of the N articles of its days are about an event that is in the news, so an article is
    more likely right than wrong once its evidence reaches ln(N / 10).
    """
    if not (clues.leading or (clues.place and clues.subject)) or not articles.size():
        return []
    numbers = contrast.reading.number_of

    @cache
    def written(stem: str) -> str:
        is_used = stem in clues.subject or stem in clues.risen
        return spelling(contrast, numbers[stem]) if is_used else place_word

    searched = [*clues.subject, *list(clues.risen)[:SEARCHED_WORDS], *clues.place]
    words = list(dict.fromkeys(map(written, searched)))
    if len(words) < 2 or not (documents := articles.holding_two(words)):
        return []
    needed = math.log(max(articles.size(), FEWEST_ARTICLES) / RELEVANT_ARTICLES)
    headlines = [document.title for document in documents]
    judged = resemblances(headlines, contrast, clues, articles.usual())
    found = [(d, r) for d, r in zip(documents, judged, strict=True) if r and r.evidence >= needed]
    return [
        Link(
            document.id,
            shared_words=list(dict.fromkeys(map(written, resemblance.shared))),
            share_of_posts=resemblance.share_of_posts,
            names_area=not clues.place.keys().isdisjoint(resemblance.shared),
            copies=len(copies),
        )
        for (document, resemblance), *copies in _chosen(
            _syndicates(_not_elsewhere(found, contrast, clues, articles)), clues
        )
    ]


def _not_elsewhere(
    found: list[Found], contrast: Contrast, clues: Clues, articles: ArticleIndex
) -> list[Found]:
    """Leave out articles about far places, unless those are what people here are posting about."""
    far = articles.far_places([document.title for document, _ in found]) if found else {}
    return [
        item
        for row, item in enumerate(found)
        if row not in far
        or any(contrast.is_used(s) or s in clues.place for s in stems_of(*far[row]))
    ]


def _opening(document: Document) -> str:
    return document.body.strip()[:OPENING_CHARACTERS]


def _syndicates(found: list[Found]) -> list[list[Found]]:
    """Group articles with one address, one opening or nearly one headline, earliest first."""
    found = sorted(found, key=lambda item: (item[0].published_at, item[0].title, item[0].url))
    headlines = read(pl.Series([document.title for document, _ in found], dtype=pl.String))
    groups: list[tuple[set[str], list[Found]]] = []
    for item, words in zip(found, map(set, headlines.content()), strict=True):
        for first_words, group in groups:
            one, other = group[0][0], item[0]
            if (
                one.url == other.url
                or (len(_opening(one).split()) >= 10 and _opening(one) == _opening(other))
                or len(words & first_words) >= SYNDICATED * max(len(words), len(first_words))
                or (min(len(words), len(first_words)) >= 4 and first_words <= words)
            ):
                group.append(item)
                break
        else:
            groups.append((words, [item]))
    return [group for _, group in groups]


def _chosen(groups: list[list[Found]], clues: Clues) -> list[list[Found]]:
    """Return the best, then the best that each adds a new leading word, then the next best.

    An article that names the place is better than any that does not.
    """

    def rank(group: list[Found]) -> tuple[bool, float]:
        return clues.place.keys().isdisjoint(group[0][1].shared), -group[0][1].evidence

    ranked = sorted(groups, key=rank)
    covered: set[str] = set()
    leaders = []
    for group in ranked:
        if group[0][1].shared[0] not in covered:
            leaders.append(group)
        covered.update(group[0][1].shared)
    wanted = [*ranked[:1], *groups[:1], *leaders[:3], *ranked]
    kept = list(dict.fromkeys(group[0][0].id for group in wanted))[:TOP_ARTICLES]
    return [group for group in ranked if group[0][0].id in kept]
