"""The stored news of an event's days."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import cached_property

import numpy as np
import polars as pl
from django.contrib.gis.db.models.functions import Centroid
from django.contrib.postgres.search import SearchQuery

from detection.models import Area, Event
from detection.models.day import span
from detection.pipelines.db import bulk
from detection.pipelines.places import region
from summaries.core.limits import NEWS_MARGIN
from summaries.core.news.elsewhere import far_places
from summaries.core.news.linking import OPENING_CHARACTERS
from summaries.core.news.other_languages import naming_group
from summaries.core.news.queries import any_two
from summaries.core.news.resemblance import UsualNews
from summaries.core.paper.news import ARTICLES_A_TERM, Document
from summaries.core.reading import read
from summaries.models import Article

CANDIDATES = 300
MOST_COUNTED = 20_000
USUAL_WEEKS = 26
SAMPLED_A_DAY = 30


def news_window(event: Event) -> tuple[datetime, datetime]:
    return span(event.risen_days[0] - NEWS_MARGIN, event.risen_days[-1] + NEWS_MARGIN)


class Archive:
    """The usual news, from a sample of each week that is read once for any number of events."""

    def __init__(self) -> None:
        self._weeks: dict[date, tuple[int, Counter[str]]] = {}
        self._naming = defaultdict[tuple[str, ...], dict[date, pl.DataFrame]](dict)

    def naming_group(self, days: list[date], aliases: Sequence[str]) -> pl.DataFrame:
        by_day = self._naming[tuple(aliases)]
        if unread := [day for day in days if day not in by_day]:
            by_day |= _naming_group(unread, aliases)
        return pl.concat(by_day[day] for day in days)

    def before(self, day: date) -> UsualNews:
        monday = day - timedelta(day.weekday())
        mondays = [monday - timedelta(weeks=n + 1) for n in range(USUAL_WEEKS)]
        if unread := [monday for monday in mondays if monday not in self._weeks]:
            self._weeks |= _count_weeks(unread)
        weeks = [self._weeks[monday] for monday in mondays]
        return UsualNews(
            sum(size for size, _ in weeks), lambda stem: sum(counts[stem] for _, counts in weeks)
        )


class EventNews:
    def __init__(self, event: Event, archive: Archive) -> None:
        self._start, stop = news_window(event)
        self._articles = Article.objects.published(self._start, stop)
        self._archive, self._event = archive, event

    @cached_property
    def exists(self) -> bool:
        return self._articles.exists()

    def size(self) -> int:
        return self._articles[:MOST_COUNTED].count() if self.exists else 0

    def usual(self) -> UsualNews:
        return self._archive.before(self._start.date())

    def far_places(self, headlines: Sequence[str]) -> dict[int, list[str]]:
        area = Area.objects.filter(id=self._event.area_id)
        if (centre := area.values_list(Centroid("shape"), flat=True).get()) is None:
            return {}
        named = region.load_scope().geotagger.named_in_texts(pl.Series(headlines))
        return far_places(named, centre.x, centre.y)

    def naming_group(self) -> pl.DataFrame:
        """Return `id` and `title` of those that hold an alias of its group, earliest first."""
        event = self._event
        first, last = event.risen_days[0] - NEWS_MARGIN, event.risen_days[-1] + NEWS_MARGIN
        days = pl.date_range(first, last, eager=True).to_list()
        return self._archive.naming_group(days, event.keyword_group.aliases)

    def holding_two(self, words: Sequence[str]) -> list[Document]:
        query = SearchQuery(any_two(words), config="english", search_type="raw")
        return [
            _document(hit) for hit in self._articles.matching(query).defer("words")[:CANDIDATES]
        ]

    def holding(self, term: str) -> list[Document]:
        hits = self._articles.search(term).defer("words")[:ARTICLES_A_TERM]
        return [_document(hit) for hit in hits] if self.exists else []


def _document(article: Article) -> Document:
    body = f"{article.summary}\n{article.text}"
    return Document(article.id, article.url, article.title, body, article.published_at)


def _naming_group(days: list[date], aliases: Sequence[str]) -> dict[date, pl.DataFrame]:
    articles = _first_of_each(days, MOST_COUNTED, "title")
    found = naming_group(articles.rename({"text": "title"}), aliases)
    return {day: found.filter(day=number).drop("day") for number, day in enumerate(days)}


def _count_weeks(mondays: list[date]) -> dict[date, tuple[int, Counter[str]]]:
    """Return the size of a sample of each week's articles, and how many hold each stem."""
    days = [monday + timedelta(n) for monday in mondays for n in range(7)]
    opening = f"title || ' . ' || left(summary, {OPENING_CHARACTERS})"
    articles = _first_of_each(days, SAMPLED_A_DAY, opening)
    counts = {monday: (0, Counter[str]()) for monday in mondays}
    if len(articles):
        # How a hashtag is cut would depend on the other weeks that are read with it.
        reading = read(articles["text"].str.replace_all("#", " "))
        weeks = articles["day"].to_numpy() // 7
        for week in np.unique(weeks):
            holds = reading.holds[weeks == week]
            counts[mondays[week]] = holds.shape[0], Counter(reading.stems[n] for n in holds.indices)
    return counts


def _first_of_each(days: list[date], most: int, text: str) -> pl.DataFrame:
    """Return the `id` and this `text` of each day's earliest articles. `day` is its position."""
    starts, stops = map(list, zip(*(span(day, day) for day in days), strict=True))
    return bulk.read(
        f"""
        SELECT position - 1, earliest.*
        FROM unnest(%(starts)s::timestamptz[], %(stops)s::timestamptz[])
            WITH ORDINALITY AS day (start, stop, position),
        LATERAL (
            SELECT id, {text} FROM summaries_article
            WHERE published_at >= start AND published_at < stop
            ORDER BY published_at, fingerprint LIMIT %(most)s
        ) AS earliest
        """,
        {"starts": starts, "stops": stops, "most": most},
        {"day": pl.Int64, "id": pl.Int64, "text": pl.String},
    )
