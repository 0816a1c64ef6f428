"""Comparing the links of `best`, of TNT, and of TNT with LDA's terms, on the stored events."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial

import polars as pl

from detection.core.method import Method
from detection.models import Event
from detection.models.erasure import first_kept_day
from detection.models.event import EventQuerySet
from detection.pipelines.db.locks import locked
from summaries.core.limits import MIN_GIST_POSTS
from summaries.core.paper.lda import lda_terms
from summaries.core.paper.link_score import LinkScore
from summaries.core.paper.news import link_news
from summaries.models import Article, LinkMark, NewsLink
from summaries.pipelines import evidence
from summaries.pipelines.explainer import Explainer, on_risen_days
from summaries.pipelines.locks import SUMMARIES
from summaries.pipelines.news.article_index import Archive, EventNews
from summaries.pipelines.vocabulary import CommonWords
from summaries.sources.known_events import matches

METHODS = ("best", "paper", "lda")


@dataclass(frozen=True)
class Case:
    """`judge` says whether an article is right for the event, or None if nobody knows."""

    event: Event
    is_newsworthy: bool
    judge: Callable[[Article], bool | None]


def marked_cases() -> list[Case]:
    """Return the events with marks on their links. One with a right link is newsworthy."""
    votes = defaultdict[int, defaultdict[int, int]](lambda: defaultdict(int))
    for event, article, is_right in LinkMark.objects.values_list("event", "article", "is_right"):
        votes[event][article] += 1 if is_right else -1
    return [
        Case(event, max(votes[event.id].values()) > 0, partial(_by_votes, votes[event.id]))
        for event in _comparable(Event.objects.alarms().filter(id__in=votes))
    ]


def known_cases(known: pl.DataFrame) -> list[Case]:
    """Return a case for each row whose day has an event: the strongest, if it has several."""
    events = _comparable(Event.objects.events()).strongest_first()
    return [
        Case(event, pattern is not None, partial(_by_pattern, pattern))
        for day, pattern in known.iter_rows()
        if (event := events.filter(start__lte=day, end__gte=day).first())
    ]


def score(cases: list[Case]) -> dict[str, LinkScore]:
    """Link each event afresh by each method, with no regard to marks, and count the outcomes."""
    firsts = {(e, method): link for e, method, link in _first_links({c.event for c in cases})}
    scores = {method: LinkScore() for method in METHODS}
    for case in cases:
        for method, total in scores.items():
            link = firsts[case.event, method]
            is_right = case.judge(link.article) if link else None
            total.add(is_newsworthy=case.is_newsworthy, is_linked=bool(link), is_right=is_right)
    return scores


def offer(how_many: int) -> int:
    """Put each method's first article on the strongest events' pages, for marking. Count them."""
    strongest = _comparable(Event.objects.events()).strongest_first()[:how_many]
    links = {(e.id, link.article_id): link for e, _, link in _first_links(strongest) if link}
    with locked(SUMMARIES):
        stored = NewsLink.objects.filter(summary__in={event_id for event_id, _ in links})
        new = links.keys() - set(stored.values_list("summary", "article"))
        for key in sorted(new):
            link = links[key]
            link.summary_id, link.is_found, link.rank = key[0], False, NewsLink.LAST_RANK
            link.save()
    return len(new)


def _comparable(events: EventQuerySet) -> EventQuerySet:
    """TNT needs a keyword group, and every method needs the posts."""
    kept = events.of_keywords().filter(start__gte=first_kept_day())
    return kept.exclude(summary=None).select_related("group", "area").defer("area__shape")


def _first_links(events: Iterable[Event]) -> Iterator[tuple[Event, str, NewsLink | None]]:
    explainers = {name: Explainer(Method(name)) for name in ("best", "paper")}
    common_words = CommonWords()
    for event in sorted(events, key=lambda event: (event.start, event.id)):
        for name, explainer in explainers.items():
            yield event, name, next(iter(explainer.summarise(event)[1]), None)
        yield event, "lda", _by_lda(event, common_words)


def _by_lda(event: Event, common_words: CommonWords) -> NewsLink | None:
    gist = on_risen_days(evidence.read(evidence.own_posts(event, are_all_read=True)), event)["text"]
    if len(gist) < MIN_GIST_POSTS:
        return None
    terms = [*lda_terms(gist, common_words.before(event.start)), event.keyword_group.name]
    news = EventNews(event, Archive())
    _, links = link_news({term: news.holding(term) for term in terms})
    return NewsLink(**vars(links[0])) if links else None


def _by_votes(votes: Mapping[int, int], article: Article) -> bool | None:
    return votes[article.id] > 0 if votes.get(article.id) else None


def _by_pattern(pattern: str | None, article: Article) -> bool:
    return pattern is not None and matches(pattern, article.title)
