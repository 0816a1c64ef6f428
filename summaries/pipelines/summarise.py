"""Explaining every alarm whose posts or news have changed."""

from dataclasses import asdict
from datetime import timedelta
from functools import partial

import polars as pl
from django.db.models import Exists, F, Func, Max, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce

from detection.core.method import Method
from detection.models import Area, Day, Event
from detection.models.day import local_days
from detection.models.event import EventQuerySet
from detection.pipelines import post_store
from detection.pipelines.event_posts import series_posts
from detection.pipelines.locks import Lock, locked
from summaries.core import tnt
from summaries.core.news import ARTICLES_A_TERM, Document
from summaries.core.titles import title
from summaries.models import Article, NewsLink, Summary
from summaries.pipelines.news_window import MARGIN, news_window
from summaries.pipelines.vocabulary import CommonWords, update_day_words

THIN_BASELINE_POSTS = 100
SAMPLED_BASELINE_POSTS = 2_000
_EVENTS_A_TRANSACTION = 200


def summarise_events(method: Method) -> None:
    """Work oldest first, and commit as it goes, so that an interrupted run loses little."""
    with locked(Lock.SUMMARIES):
        update_day_words()
    common_words = CommonWords()
    last_article_id = Article.objects.aggregate(last=Max("id", default=0))["last"]
    pending = list(_outdated().values_list("id", flat=True))
    for offset in range(0, len(pending), _EVENTS_A_TRANSACTION):
        batch = pending[offset : offset + _EVENTS_A_TRANSACTION]
        with locked(Lock.SUMMARIES):
            # Asked again, since another worker may have done them meanwhile.
            events = list(
                _outdated()
                .filter(id__in=batch)
                .select_related("group", "area")
                .defer("area__shape")
            )
            made = [_summarise(event, common_words, last_article_id, method) for event in events]
            Summary.objects.filter(event__in=events).delete()
            Summary.objects.bulk_create(summary for summary, _ in made)
            NewsLink.objects.bulk_create(link for _, links in made for link in links)


def _outdated() -> EventQuerySet:
    """Return the alarms that have changed, or whose news or baseline has, oldest first."""
    baseline_days = Day.objects.filter(
        day__gte=OuterRef("start") - timedelta(tnt.BASELINE_DAYS), day__lt=OuterRef("start")
    )
    earlier_posts = Subquery(baseline_days.values(posts=Func("post_count", function="SUM")))
    fresh_news = Article.objects.filter(
        id__gt=OuterRef("summary__last_article_id"),
        # Wide enough for any time zone, and able to use the index on time.
        published_at__gte=OuterRef("start") - (MARGIN + timedelta(1)),
        published_at__lt=OuterRef("end") + (MARGIN + timedelta(2)),
    )
    has_new_sources = Exists(fresh_news) | ~Q(summary__earlier_posts=F("earlier_posts"))
    return (
        Event.objects.alarms()
        .filter(kind=Event.Kind.ALARM)
        .annotate(earlier_posts=Coalesce(earlier_posts, 0))
        .filter(
            Q(summary=None)
            | ~Q(summary__event_revision=F("revision"))
            | (Q(summary__gist_size__gte=tnt.MIN_GIST_POSTS) & has_new_sources)
        )
        .order_by("start", "id")
    )


def _summarise(
    event: Event, common_words: CommonWords, last_article_id: int, method: Method
) -> tuple[Summary, list[NewsLink]]:
    posts = series_posts(event.keyword_group.id, event.area, event.start, event.end)
    gist = posts.filter(local_days(posts["created_at"]).is_in(event.risen_days))
    summary = Summary(
        event=event,
        event_revision=event.revision,
        last_article_id=last_article_id,
        earlier_posts=event.earlier_posts,  # type: ignore[attr-defined]
        gist_size=len(gist),
    )
    if len(gist) < tnt.MIN_GIST_POSTS:
        explanation = tnt.explain_thinly(gist["text"], method)
    else:
        summary.baseline, baseline = _baseline(event, method)
        summary.baseline_size = len(baseline)
        explanation = tnt.explain(
            gist["text"],
            baseline,
            keyword=event.keyword_group.name,
            common_words=common_words.before(event.start),
            search=partial(_search, event),
            method=method,
        )
    summary.title = title(str(event), [term.text for term in explanation.terms])
    summary.terms = [
        asdict(term) | {"found_news": term.text in explanation.news_terms}
        for term in explanation.terms
    ]
    summary.gist_top, summary.summary_top = (
        [(gist["created_at"][row].isoformat(), gist["id"][row]) for row in rows]
        for rows in (explanation.gist_top, explanation.summary_top)
    )
    return summary, [
        NewsLink(summary=summary, rank=rank, **asdict(link))
        for rank, link in enumerate(explanation.news)
    ]


def _baseline(event: Event, method: Method) -> tuple[str, pl.Series]:
    """Return which posts of the 28 days before the event its own are compared with, and those."""
    first, last = event.start - timedelta(tnt.BASELINE_DAYS), event.start - timedelta(1)
    texts = series_posts(event.keyword_group.id, event.area, first, last)["text"]
    if len(texts) >= THIN_BASELINE_POSTS or not method.widens_thin_baselines:
        return Summary.Baseline.SERIES, texts
    if not event.area.is_everywhere:
        texts = series_posts(event.keyword_group.id, Area.objects.everywhere(), first, last)["text"]
    if len(texts) >= tnt.MIN_GIST_POSTS:
        return Summary.Baseline.GROUP, texts
    return Summary.Baseline.ALL, post_store.sample_texts(first, last, SAMPLED_BASELINE_POSTS)


def _search(event: Event, term: str) -> list[Document]:
    articles = Article.objects.published(*news_window(event)).defer("words")
    hits = articles.search(term)[:ARTICLES_A_TERM]
    return [Document(hit.id, hit.url, hit.title, f"{hit.summary}\n{hit.text}") for hit in hits]
