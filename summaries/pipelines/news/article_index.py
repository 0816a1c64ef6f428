"""The stored news of an event's days."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import cache, cached_property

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
        self._week = cache(_count_week)
        self.naming_group = cache(_naming_group)

    def before(self, day: date) -> UsualNews:
        monday = day - timedelta(day.weekday())
        weeks = [self._week(monday - timedelta(weeks=n + 1)) for n in range(USUAL_WEEKS)]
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
        aliases = tuple(event.keyword_group.aliases)
        days = pl.date_range(first, last, eager=True)
        return pl.concat(self._archive.naming_group(day, aliases) for day in days)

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


def _naming_group(day: date, aliases: tuple[str, ...]) -> pl.DataFrame:
    articles = Article.objects.published(*span(day, day)).order_by("published_at", "fingerprint")
    rows = list(articles.values_list("id", "title")[:MOST_COUNTED])
    return naming_group(
        pl.DataFrame(rows, {"id": pl.Int64, "title": pl.String}, orient="row"), aliases
    )


def _count_week(monday: date) -> tuple[int, Counter[str]]:
    """Return the size of a sample of the week's articles, and how many hold each stem."""
    start, stop = span(monday, monday + timedelta(6))
    texts = bulk.read(
        """
        SELECT sample.* FROM generate_series(
            %(start)s::timestamptz, %(stop)s::timestamptz - interval '2 hours', '24 hours'
        ) AS day, LATERAL (
            SELECT title || ' . ' || left(summary, %(opening)s) FROM summaries_article
            WHERE published_at >= day AND published_at < day + interval '24 hours'
            ORDER BY published_at, fingerprint LIMIT %(limit)s
        ) AS sample
        """,
        {"start": start, "stop": stop, "opening": OPENING_CHARACTERS, "limit": SAMPLED_A_DAY},
        {"text": pl.String},
    )["text"]
    if texts.is_empty():
        return 0, Counter()
    reading = read(texts)
    holding = reading.holds.getnnz(axis=0).tolist()
    return len(texts), Counter(dict(zip(reading.stems, holding, strict=True)))
