"""One event's summary and links, by either method."""

import hashlib
import re
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime, timedelta
from itertools import compress

import polars as pl

from detection.core.aliases import plain_words
from detection.core.errors import UserError
from detection.core.geo.place import Place, full_names_around
from detection.core.geo.scope import look_up
from detection.core.method import Method
from detection.models import Classifier, Event
from detection.models.day import local_days, span
from detection.pipelines.events.posts import PostSet
from detection.pipelines.places import region
from summaries.core import titles
from summaries.core.explanation import Explanation
from summaries.core.gist import BASELINE_PARTS, Gist
from summaries.core.paper import tnt
from summaries.core.quotes import is_quotable
from summaries.core.terms.onset import onset
from summaries.models import NewsLink, Summary
from summaries.pipelines import evidence
from summaries.pipelines.news.article_index import Archive, EventNews
from summaries.pipelines.vocabulary import CommonWords


class Explainer:
    """Give it events in order of their start. It stores no summary itself."""

    def __init__(self, method: Method) -> None:
        self._method = method
        self._archive = Archive()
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
        own = self._own_posts(event)
        posts = evidence.read(own)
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
        if self._is_by_tnt(event):
            explanation = self._by_tnt(summary, gist, news)
            summary.title = titles.tnt_title(str(event), [t.text for t in explanation.terms])
        else:
            explanation = _by_voices(summary, gist, news)
            is_named = explanation.summary_top and event.is_topic
            summary.title = titles.title(_area_name(event) if is_named else str(event), explanation)
        summary.what = event.group.name.capitalize() if event.group else summary.title
        _place(summary)
        summary.copied_posts = explanation.copied_posts * size // max(len(gist), 1)
        summary.posts_began_at = _began(event, posts, explanation)
        _fill(summary, gist, explanation)
        links = enumerate(explanation.news)
        return summary, [NewsLink(summary=summary, rank=n, **asdict(link)) for n, link in links]

    def _is_by_tnt(self, event: Event) -> bool:
        """TNT is defined for keyword groups only."""
        return not self._method.is_best and not event.is_topic

    def _own_posts(self, event: Event) -> PostSet:
        return evidence.own_posts(event, are_all_read=self._is_by_tnt(event))

    def _basis(self, event: Event, posts: pl.DataFrame) -> str:
        """Return a digest of all that a summary is made from, but its baseline and its news."""
        classifier = event.group and self._classifiers.get(event.group.event_type.filter_name)
        series = str(event), _keywords(event), classifier, event.area_id, event.neighbour_ids
        days = span(event.start, event.end), event.risen_days
        rise = event.standing == Event.Standing.EVENT, event.post_count, _excess(event)
        said = repr((self._is_by_tnt(event), series, days, rise, posts["id"].to_list()))
        return hashlib.sha256(said.encode()).hexdigest()[:16]

    def _by_tnt(self, summary: Summary, gist: pl.DataFrame, news: EventNews) -> Explanation:
        event = summary.event
        if event.standing == Event.Standing.EVENT:
            wide = evidence.widened_baseline(event, len(gist))
            summary.profile = _gist(event, gist, wide.posts).profile()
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


def _by_voices(summary: Summary, gist: pl.DataFrame, news: EventNews) -> Explanation:
    """A weak alarm of a few posts is not searched for terms. A topic has no other name."""
    event = summary.event
    if summary.is_thin and not event.is_topic and event.standing != Event.Standing.EVENT:
        no_baseline = gist.with_columns(**dict.fromkeys(BASELINE_PARTS, False)).clear()
        return Gist(gist, no_baseline, _keywords(event), "", 1).explain_thinly()
    baseline = evidence.widened_baseline(event, len(gist))
    summary.baseline, summary.baseline_size = baseline.kind, baseline.size
    contrasted = _gist(event, gist, baseline.posts)
    summary.profile = contrasted.profile()
    return contrasted.explain(news)


def _gist(event: Event, posts: pl.DataFrame, baseline: pl.DataFrame) -> Gist:
    return Gist(posts, baseline, _keywords(event), _address(event), _excess(event))


def _excess(event: Event) -> float:
    """Return the share of the posts that were not expected, to the nearest twentieth."""
    return round(20 * (1 - event.expected_count / max(event.post_count, 1))) / 20


def _keywords(event: Event) -> list[str]:
    return [event.group.name, *plain_words(event.group.aliases)] if event.group else []


def _area_name(event: Event) -> str:
    return "" if event.area.is_everywhere else event.area.name


def _address(event: Event) -> str:
    """Return the area's name, then those of its region and country, which explain nothing."""
    if not (name := _area_name(event)):
        return ""
    gazetteer = region.load_scope().gazetteer
    try:
        return f"{name}, {gazetteer.label(look_up(name, gazetteer))}"
    except UserError:
        return name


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
    summary.gist_top, summary.summary_top = (
        [(gist["created_at"][row].isoformat(), gist["id"][row]) for row in rows]
        for rows in (explanation.gist_top, explanation.summary_top)
    )
    tops = explanation.summary_top + explanation.gist_top
    keys = summary.summary_top + summary.gist_top
    summary.quotes = list(compress(keys, is_quotable(gist["text"].gather(tops))))[:3]


def _place(summary: Summary) -> None:
    gazetteer = region.load_scope().gazetteer
    with suppress(UserError):
        place_id = look_up(_area_name(summary.event), gazetteer)
        summary.place = asdict(Place.of(place_id, gazetteer))
        summary.lies_in = full_names_around(place_id, gazetteer)
