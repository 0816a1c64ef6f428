"""An outbreak's title, place, posts and news, which its mentions give."""

from dataclasses import asdict, replace
from datetime import datetime
from itertools import compress

import polars as pl

from detection.core.geo.place import Place, full_names_around
from detection.core.languages import folders
from detection.models import Event, Post
from detection.models.erasure import first_kept_day
from detection.pipelines.places.place_areas import place_called
from detection.sources.gazetteer import world
from summaries.core import titles
from summaries.core.quotes import is_quotable
from summaries.models import Article, NewsLink, Summary

_TOP_POSTS, _TOP_ARTICLES = 5, 5
# Fewer posts hold no terms that could be told from chance.
_EXPLAINED_FROM = 8
Made = tuple[Summary, list[NewsLink]]


def is_worth_explaining(event: Event) -> bool:
    return event.post_count >= _EXPLAINED_FROM and event.start >= first_kept_day()


def outbreak_summary(event: Event, explained: Made | None) -> Made:
    """`explained` is what its posts alone give, if it has enough: terms, and other news."""
    summary, links = explained or (Summary(event=event, terms=[], summary_top=[]), [])
    summary.event_revision, summary.gist_size = event.revision, event.post_count
    _name(summary, event)
    keys = _telling(event, "post_id", _TOP_POSTS)
    posts = Post.objects.by_key(keys)
    texts = pl.Series([posts[key].text for key in keys if key in posts], dtype=pl.String)
    summary.gist_top = [(key[0].isoformat(), key[1]) for key in keys if key in posts]
    summary.quotes = list(compress(summary.gist_top, is_quotable(texts))) if posts else []
    summary.summary_top = []
    own = [article for _, article in _telling(event, "article_id", _TOP_ARTICLES)]
    stored = Article.objects.filter(id__in=own).values_list("id", flat=True)
    disease = [event.keyword_group.name]
    links = [
        *(
            NewsLink(article_id=each, shared_words=disease, names_area=True)
            for each in own
            if each in stored
        ),
        *(link for link in links if link.article_id not in own),
    ]
    for rank, link in enumerate(links):
        link.summary, link.rank = summary, rank
    summary.had_articles |= bool(own)
    return summary, links


def _name(summary: Summary, event: Event) -> None:
    disease = folders.group_name(event.keyword_group.name, folders.ENGLISH)
    what = titles.TALK_OF + disease if event.outbreak_findings["is_background"] else disease
    summary.what = what[:1].upper() + what[1:]
    summary.title, summary.place, summary.lies_in = summary.what, None, []
    if (place_id := place_called(event.outbreak_findings["place"])) is not None:
        place = Place.of(place_id, world())
        summary.place, summary.lies_in = asdict(place), full_names_around(place_id, world())
        where = place.name
        # A town is told with the country or state that is followed.
        if (site := event.outbreak_findings["site"].partition(", ")[0]) not in where:
            where += f", {site}"
        summary.title = titles.title(summary.what, replace(place, name=where), is_one_name=True)


def _telling(event: Event, kind: str, most: int) -> list[tuple[datetime, int]]:
    """Return the time and id of one post or article for each wording: reports first, then by time.

    `kind` is `post_id` or `article_id`.
    """
    mentions = event.mentions.order_by("-is_report", "is_background", "created_at", "wording")
    rows = mentions.exclude(**{kind: None}).values_list("wording", "created_at", kind)
    distinct: dict[int, tuple[datetime, int]] = {}
    for wording, created_at, text_id in rows:
        distinct.setdefault(wording, (created_at, text_id))
    return list(distinct.values())[:most]
