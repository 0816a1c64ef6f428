"""What is known of an outbreak: who reported it, its figures and its trend."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Any
from urllib.parse import urlsplit

from django.db.models import Max
from django.utils import timezone

from detection.core.outbreaks import figures
from detection.core.outbreaks.episodes import Tally, severity
from detection.core.outbreaks.trend import Trend, trend
from detection.models import Event, Post, TrustedSource
from detection.models.day import days_from, local_day, span
from detection.pipelines.alarms.calendars import whole_days
from summaries.core.quotes import cleaned
from summaries.models import Article, Feed
from summaries.pipelines.outbreaks.mention_store import OPENING_CHARACTERS

# Who can have a story, from the least sure to the most.
VERIFICATIONS = ("public", "news", "official")
CHARTED_DAYS = 21  # At least.


@dataclass(frozen=True)
class Source:
    """A post or an article. A post's author has a name only if it is a trusted source."""

    kind: str  # One of `VERIFICATIONS`.
    name: str
    url: str
    at: datetime
    text: str
    is_article: bool
    is_trusted: bool


@dataclass(frozen=True)
class Figure:
    count: int
    source: Source

    @property
    def sentence(self) -> str:
        return " ".join(figures.sentence_with(self.source.text, self.count).split())


@dataclass(frozen=True)
class OutbreakFacts:
    """As they stood at the end of `day`."""

    day: date
    is_background: bool
    tallies: dict[date, Tally]
    heard_by: dict[str, date]
    first: Source | None  # None once its post or article has gone.
    all_cases: list[Figure]
    all_deaths: list[Figure]
    post_days: set[date]  # Those that were collected, and are over.
    news_days: set[date]

    @property
    def collected(self) -> set[date]:
        """The days on which silence means something, by where most of its reports come from."""
        return self.post_days if self.post_count > self.article_count else self.news_days

    @property
    def post_count(self) -> int:
        return sum(each.posts for each in self.tallies.values())

    @property
    def article_count(self) -> int:
        return sum(each.articles for each in self.tallies.values())

    @property
    def source_count(self) -> int:
        return sum(each.new_sources for each in self.tallies.values())

    @property
    def daily(self) -> dict[date, int]:
        """Posts and articles."""
        return {day: each.posts + each.articles for day, each in self.tallies.items()}

    @property
    def severity(self) -> float:
        return severity(self.tallies.values(), is_background=self.is_background)

    @property
    def trend(self) -> Trend:
        return trend(
            {day: each.voices for day, each in self.tallies.items()}, self.day, self.collected
        )

    @property
    def verification(self) -> str:
        heard = [kind for kind, day in self.heard_by.items() if day <= self.day]
        return max(heard, key=VERIFICATIONS.index, default=VERIFICATIONS[0])

    @property
    def cases(self) -> Figure | None:
        return self._latest(self.all_cases)

    @property
    def deaths(self) -> Figure | None:
        return self._latest(self.all_deaths)

    def _latest(self, rising: list[Figure]) -> Figure | None:
        return next((f for f in reversed(rising) if local_day(f.source.at) <= self.day), None)


def outbreak_facts(events: Sequence[Event], until: date = date.max) -> dict[int, OutbreakFacts]:
    """Return the facts of those that are outbreaks, by id, in a fixed number of queries.

    They are those known by the end of `until`, or today.
    """
    stored = {event.id: event.outbreak_findings for event in events if event.is_outbreak}
    if not stored:
        return {}
    day = min(until, timezone.localdate())
    texts = _Texts([k for o in stored.values() for k in (o["first"], *o["cases"], *o["deaths"])])
    first = min(event.start for event in events if event.is_outbreak) - timedelta(CHARTED_DAYS)
    post_days, news_days = whole_days(), _news_days(first, day)
    return {
        event_id: OutbreakFacts(
            day=day,
            is_background=outbreak["is_background"],
            tallies={d: tally for d, tally in stored_tallies(outbreak).items() if d <= day},
            heard_by={kind: date.fromisoformat(d) for kind, d in outbreak["heard_by"].items()},
            first=texts.source(outbreak["first"]),
            all_cases=texts.figures(outbreak["cases"]),
            all_deaths=texts.figures(outbreak["deaths"]),
            post_days=post_days,
            news_days=news_days,
        )
        for event_id, outbreak in stored.items()
    }


def _news_days(first: date, last: date) -> set[date]:
    """Return the finished days that have a watched article, or that a working feed has covered."""
    articles = Article.objects.watched().published(*span(first, last))
    days = {local_day(at) for at in articles.datetimes("published_at", "day")}
    working = Feed.objects.filter(is_watched=True, error="")
    if polled_at := working.aggregate(at=Max("polled_at"))["at"]:
        days |= set(days_from(first, local_day(polled_at))[:-1])
    return days - {timezone.localdate()}


def stored_tallies(outbreak: dict[str, Any]) -> dict[date, Tally]:
    return {
        date.fromisoformat(d): Tally(*tally) for d, tally in sorted(outbreak["tallies"].items())
    }


class _Texts:
    def __init__(self, keys: list[dict[str, Any]]) -> None:
        wanted = [(datetime.fromisoformat(key["at"]), key["post"]) for key in keys if key["post"]]
        posts = Post.objects.by_key(wanted).values()
        texts = cleaned([post.text for post in posts])
        self._posts = {post.id: text for post, text in zip(posts, texts, strict=True)}
        articles = Article.objects.only("title", "summary", "url")
        self._articles = articles.in_bulk([key["article"] for key in keys if key["article"]])
        self._trusted = TrustedSource.objects.in_bulk([k["trusted"] for k in keys if k["trusted"]])

    def figures(self, keys: list[dict[str, Any]]) -> list[Figure]:
        return [Figure(key["count"], source) for key in keys if (source := self.source(key))]

    def source(self, key: dict[str, Any]) -> Source | None:
        if article := self._articles.get(key["article"]):
            kind, url = "news", article.url
            name = (urlsplit(url).hostname or "").removeprefix("www.")
            text = f"{article.title}\n{article.summary[:OPENING_CHARACTERS]}".strip()
        elif key["post"] in self._posts:
            kind, name, url, text = "public", "", "", self._posts[key["post"]]
        else:
            return None
        if trusted := self._trusted.get(key["trusted"]):
            kind, name, url = trusted.kind, trusted.name, url or trusted.link
        at = datetime.fromisoformat(key["at"])
        return Source(kind, name, url, at, text, is_article=bool(article), is_trusted=bool(trusted))
