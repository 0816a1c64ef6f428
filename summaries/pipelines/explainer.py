"""One event's summary and links, by either method."""

import hashlib
import re
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime, timedelta
from typing import NamedTuple

import polars as pl

from detection.core.method import Method
from detection.core.text.remembering import remembering
from detection.models import Classifier, Event
from detection.models.day import local_days, span
from detection.pipelines.events.posts import PostSet
from summaries.core import titles
from summaries.core.explanation import Explanation
from summaries.core.paper import tnt
from summaries.core.terms.onset import onset
from summaries.models import NewsLink, Summary
from summaries.pipelines import evidence
from summaries.pipelines.event_gist import EventGist, excess_of, keywords_of
from summaries.pipelines.news.article_index import Archive, EventNews
from summaries.pipelines.vocabulary import CommonWords


class _Material(NamedTuple):
    """What has been read from the database for one event."""

    summary: Summary
    posts: pl.DataFrame
    gist: pl.DataFrame
    news: EventNews
    read: EventGist


class Explainer:
    """Give it events in order of their start. It stores no summary itself."""

    def __init__(self, method: Method, archive: Archive | None = None) -> None:
        self._method = method
        self._archive = archive or Archive()
        self._common_words = CommonWords()
        self._classifiers = dict(
            Classifier.objects.filter(is_in_use=True).values_list("name", "id")
        )

    def is_current(self, event: Event) -> bool:
        """Whether its stored summary still holds.

        One late post shifts the scores of every later event a little, and few of their summaries.
        """
        if not hasattr(event, "summary") or event.summary.is_stale:
            return False
        return event.summary.basis == self._basis(event, evidence.read(self._own_posts(event)))

    def summarise(self, event: Event) -> tuple[Summary, list[NewsLink]]:
        with remembering():
            return self.explain(self.gather(event))

    def gather(self, event: Event) -> _Material:
        own = self._own_posts(event)
        posts = evidence.read_with_places(own)
        gist = on_risen_days(posts, event)
        size, lowest_ids = evidence.census(event, gist, is_sample=own.one_in > 1)
        news = EventNews(event, self._archive)
        summary = Summary(
            event=event,
            event_revision=event.revision,
            basis=self._basis(event, posts),
            gist_size=size,
            lowest_ids=lowest_ids,
            had_articles=news.exists,
        )
        read = EventGist(event, gist, is_contrasted=self._is_contrasted(summary))
        return _Material(summary, posts, gist, news, read)

    def read_together(self, materials: list[_Material]) -> None:
        """Within `remembering`, this makes `explain` several times quicker for each."""
        # A fault is met again when its own event is explained, and then holds up no other.
        with suppress(Exception):
            EventGist.read_together([material.read for material in materials])

    def explain(self, material: _Material) -> tuple[Summary, list[NewsLink]]:
        summary, posts, gist, news, read = material
        event = summary.event
        if self._is_by_tnt(event):
            explanation = self._by_tnt(summary, gist, news)
        else:
            explanation = read.explain(news)
            summary.baseline, summary.baseline_size = read.baseline.kind, read.baseline.size
        if not event.is_outbreak:  # Its mentions give it a title, a place and a story.
            summary.profile, summary.common_words = read.words_for_stories()
            told = read.account(explanation)
            summary.what, summary.title, summary.lies_in = told.what, told.title, told.lies_in
            summary.place = told.place and asdict(told.place)
            summary.quotes = _keys(gist, told.quotes)
        if self._is_by_tnt(event):
            summary.what = ""
            summary.title = titles.tnt_title(str(event), [t.text for t in explanation.terms])
        summary.copied_posts = explanation.copied_posts * summary.gist_size // max(len(gist), 1)
        summary.posts_began_at = _began(event, posts, explanation)
        _fill(summary, gist, explanation)
        links = enumerate(explanation.news)
        return summary, [NewsLink(summary=summary, rank=n, **asdict(link)) for n, link in links]

    def _is_by_tnt(self, event: Event) -> bool:
        """TNT is defined for keyword groups only."""
        return not self._method.is_best and not event.is_topic

    def _is_contrasted(self, summary: Summary) -> bool:
        """A weak alarm of a few posts is not searched for terms. A topic has no other name."""
        event = summary.event
        is_worth_it = event.is_topic or not (summary.is_thin or self._is_by_tnt(event))
        return is_worth_it or event.standing == Event.Standing.EVENT

    def _own_posts(self, event: Event) -> PostSet:
        return evidence.own_posts(event, are_all_read=self._is_by_tnt(event))

    def _basis(self, event: Event, posts: pl.DataFrame) -> str:
        """Return a digest of all that a summary is made from, but its baseline and its news."""
        classifier = event.group and self._classifiers.get(event.group.event_type.filter_name)
        series = str(event), keywords_of(event), classifier, event.area_id, event.neighbour_ids
        days = span(event.start, event.end), event.risen_days
        rise = event.standing == Event.Standing.EVENT, event.post_count, excess_of(event)
        said = repr((self._is_by_tnt(event), series, days, rise, posts["id"].to_list()))
        return hashlib.sha256(said.encode()).hexdigest()[:16]

    def _by_tnt(self, summary: Summary, gist: pl.DataFrame, news: EventNews) -> Explanation:
        event = summary.event
        if summary.is_thin:
            return tnt.explain_thinly(gist["text"])
        baseline = PostSet.of_event(event, *evidence.baseline_days(event)).read("text")
        summary.baseline, summary.baseline_size = Summary.Baseline.SERIES, len(baseline)
        return tnt.explain(
            gist["text"],
            baseline["text"],
            keyword=event.keyword_group.name,
            common_words=self._common_words.before(event.start),
            search=news.holding,
        )


def on_risen_days(posts: pl.DataFrame, event: Event) -> pl.DataFrame:
    return posts.filter(local_days(posts["created_at"]).is_in(event.risen_days))


def _began(event: Event, posts: pl.DataFrame, explanation: Explanation) -> datetime | None:
    """Return when the posts with a term began or, if there are no terms, when all of them rose."""
    if words := [max(re.split("[-' ]", term.text), key=len) for term in explanation.terms[:3]]:
        posts = posts.filter(pl.col("text").str.to_lowercase().str.contains_any(words))
    days = span(event.risen_days[0] - timedelta(1), event.risen_days[-1])
    return onset(posts["created_at"], *days)


def _fill(summary: Summary, gist: pl.DataFrame, explanation: Explanation) -> None:
    summary.terms = [
        asdict(term) | {"found_news": term.text in explanation.news_terms}
        for term in explanation.terms
    ]
    summary.gist_top = _keys(gist, explanation.gist_top)
    summary.summary_top = _keys(gist, explanation.summary_top)


def _keys(gist: pl.DataFrame, rows: list[int]) -> list[tuple[str, int]]:
    return [(gist["created_at"][row].isoformat(), gist["id"][row]) for row in rows]
