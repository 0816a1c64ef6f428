"""An event with its explanation, loaded in a fixed number of queries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, timedelta
from enum import StrEnum
from itertools import islice

from django.db.models import Prefetch

from detection.core.geo.place import Place
from detection.models import Area, Event, Post
from detection.models.day import local_day
from detection.models.event import EventQuerySet
from detection.models.post import PostKey, post_keys
from eventsite.events import sentences, titles
from eventsite.events.outbreaks import OutbreakFacts, outbreak_facts
from summaries.core.quotes import cleaned
from summaries.models import NewsLink, Story, Summary

_EVENTS_A_QUERY = 200


class NewsState(StrEnum):
    LINKED = "linked"
    NO_MATCH = "no_match"
    NONE_COLLECTED = "none_collected"
    NOT_SEARCHED = "not_searched"


@dataclass(frozen=True)
class Report:
    event: Event
    explanation: Summary | None
    summary_top: list[Post]
    gist_top: list[Post]
    news: list[NewsLink]
    quote: str = ""  # A typical post's text, cleaned.
    outbreak: OutbreakFacts | None = None
    neighbours: list[Area] = field(default_factory=list)

    @property
    def areas(self) -> list[Area]:
        """All those that its figures are of, its own first."""
        return [self.event.area, *self.neighbours]

    @property
    def title(self) -> str:
        return title_of(self.event)

    @property
    def place(self) -> Place | None:
        """Where it happened, which need not be the area whose count rose."""
        stored = self.explanation and self.explanation.place
        return Place(**stored) if stored else None

    @property
    def summary(self) -> str:
        return self._summary(self.quote)

    @property
    def summary_for_notices(self) -> str:
        """What has been sent cannot be erased, so this quotes no post."""
        return self._summary("")

    def _summary(self, post: str) -> str:
        return sentences.summary(
            self.event, self.areas, headline=self._headline, post=post, outbreak=self.outbreak
        )

    @property
    def _headline(self) -> str:
        return " ".join(self.news[0].article.title.split()) if self.news else ""

    @property
    def terms(self) -> list[str]:
        """The significant terms, then the keyword, as in the paper, unless a phrase holds it."""
        terms = self.explanation.terms if self.explanation else []
        keyword = [self.event.group.name] if self.event.group else []
        phrases = [f" {term['text']} " for term in terms if term.get("written")]
        unsaid = [word for word in keyword if not any(f" {word} " in text for text in phrases)]
        return list(dict.fromkeys([term["text"] for term in terms] + unsaid))

    @property
    def owner(self) -> str | None:
        owner = self.event.triage.owner if hasattr(self.event, "triage") else None
        return owner.username if owner else None

    @property
    def official(self) -> dict[str, object] | None:
        return self.event.rise or None

    @property
    def story_id(self) -> int | None:
        return self.event.in_story.story_id if hasattr(self.event, "in_story") else None

    @property
    def story(self) -> Story | None:
        return self.event.in_story.story if hasattr(self.event, "in_story") else None

    @property
    def news_state(self) -> NewsState:
        if self.news:
            return NewsState.LINKED
        if self.explanation and not self.explanation.had_articles:
            return NewsState.NONE_COLLECTED
        is_searched = self.explanation and self.explanation.baseline
        return NewsState.NO_MATCH if is_searched else NewsState.NOT_SEARCHED

    @property
    def posts_lead(self) -> timedelta | None:
        """How long before the earliest linked article the posts began. Negative if after it."""
        if not (self.news and self.explanation and self.explanation.posts_began_at):
            return None
        return (
            min(link.article.published_at for link in self.news) - self.explanation.posts_began_at
        )

    @property
    def top_posts(self) -> list[Post]:
        return self.summary_top or self.gist_top


def title_of(event: Event) -> str:
    """Return it in the reader's language."""
    if not hasattr(event, "summary"):
        return titles.what_was_counted(event)
    summary, group = event.summary, event.group.name if event.group else None
    place = Place(**summary.place) if summary.place else None
    return titles.for_reader(summary.title, summary.what, group, place)


def story_title(story: Story) -> str:
    return title_of(story.lead) if story.lead else story.title


def with_explanations(events: EventQuerySet) -> EventQuerySet:
    """Return the events with all that `reports` needs from their own tables."""
    links = (
        NewsLink.objects.shown().select_related("article").defer("article__words", "article__text")
    )
    return (
        events.select_related(
            "group__event_type", "area", "summary", "in_story__story", "triage__owner"
        )
        .defer("area__shape", "summary__profile", "summary__common_words", "summary__lowest_ids")
        .prefetch_related(Prefetch("summary__news", links))
    )


def reports(events: Iterable[Event], until: date = date.max) -> Iterator[Report]:
    """Yield a report for each of these events, which come from `with_explanations`.

    It holds no post or article from after the day `until`.
    """
    remaining = iter(events)
    while batch := list(islice(remaining, _EVENTS_A_QUERY)):
        summaries: list[Summary | None] = [getattr(event, "summary", None) for event in batch]
        posts = Post.objects.by_key(
            key for s in summaries if s for key in post_keys(s.summary_top + s.gist_top + s.quotes)
        )
        posts = {key: post for key, post in posts.items() if local_day(post.created_at) <= until}
        quoted = (_found(posts, summary.quotes if summary else []) for summary in summaries)
        quotes = cleaned([found[0].text if found else "" for found in quoted])
        outbreaks = outbreak_facts(batch, until)
        areas = Area.objects.defer("shape").in_bulk({n for e in batch for n in e.neighbour_ids})
        for event, summary, quote in zip(batch, summaries, quotes, strict=True):
            outbreak = outbreaks.get(event.id)
            neighbours = sorted((areas[n] for n in event.neighbour_ids), key=str)
            if summary is None:
                yield Report(event, None, [], [], [], outbreak=outbreak, neighbours=neighbours)
                continue
            tops = _found(posts, summary.summary_top), _found(posts, summary.gist_top)
            news = [n for n in summary.news.all() if local_day(n.article.published_at) <= until]
            yield Report(event, summary, *tops, news, quote, outbreak, neighbours)


def _found(posts: dict[PostKey, Post], stored: list[tuple[str, int]]) -> list[Post]:
    return [posts[key] for key in post_keys(stored) if key in posts]
