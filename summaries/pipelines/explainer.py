"""One event's summary and links, by either method."""

from dataclasses import asdict
from datetime import datetime, timedelta

import polars as pl

from detection.core.method import Method
from detection.models import Event
from detection.models.day import local_days, span
from detection.pipelines.event_posts import series_posts
from summaries.core import titles, tnt
from summaries.core.explanation import Explanation
from summaries.core.gist import Gist
from summaries.core.limits import MIN_GIST_POSTS
from summaries.core.onset import onset
from summaries.models import NewsLink, Summary
from summaries.pipelines import evidence
from summaries.pipelines.newsstand import Archive, EventNews
from summaries.pipelines.vocabulary import CommonWords


class Explainer:
    """Give it events in order of their start. It stores no summary itself."""

    def __init__(self, method: Method) -> None:
        self._method = method
        self._archive = Archive()
        self._common_words = CommonWords()

    def summarise(self, event: Event) -> tuple[Summary, list[NewsLink]]:
        # TNT is defined for keyword groups only.
        by_tnt = not self._method.is_best and event.group is not None
        one_in = 1 if by_tnt else evidence.sampling(event)
        posts = evidence.own_posts(event, one_in)
        gist = on_risen_days(posts, event)
        news = EventNews(event, self._archive)
        baseline = evidence.widened_baseline(event, len(gist))
        area_name = "" if event.area.is_everywhere else event.area.name
        keywords = [event.group.name, *_aliases(event.group.aliases)] if event.group else []
        contrasted = Gist(gist, baseline.posts, keywords, area_name)
        summary = Summary(
            event=event,
            event_revision=event.revision,
            gist_size=len(gist) * one_in,
            profile=contrasted.profile(),
            had_articles=news.exists,
        )
        if by_tnt:
            explanation = self._by_tnt(summary, gist["text"], news)
            summary.title = titles.tnt_title(str(event), [t.text for t in explanation.terms])
        else:
            explanation = contrasted.explain(
                news, 1 - event.expected_count / max(event.post_count, 1)
            )
            summary.baseline, summary.baseline_size = baseline.kind, baseline.size
            name = str(event) if event.group else area_name
            summary.title = titles.title(name, explanation) or str(event)
        summary.copied_posts = explanation.copied_posts * one_in
        summary.posts_began_at = _began(event, posts, explanation)
        _fill(summary, gist, explanation)
        links = enumerate(explanation.news)
        return summary, [NewsLink(summary=summary, rank=n, **asdict(link)) for n, link in links]

    def _by_tnt(self, summary: Summary, gist: pl.Series, news: EventNews) -> Explanation:
        if len(gist) < MIN_GIST_POSTS:
            return tnt.explain_thinly(gist)
        event = summary.event
        baseline = series_posts(
            event.keyword_group.id,
            event.area,
            *evidence.baseline_days(event),
            neighbour_ids=event.neighbour_ids,
        )
        summary.baseline, summary.baseline_size = Summary.Baseline.SERIES, len(baseline)
        return tnt.explain(
            gist,
            baseline["text"],
            keyword=event.keyword_group.name,
            common_words=self._common_words.before(event.start),
            search=news.holding,
        )


def on_risen_days(posts: pl.DataFrame, event: Event) -> pl.DataFrame:
    return posts.filter(local_days(posts["created_at"]).is_in(event.risen_days))


def _aliases(aliases: list[str]) -> list[str]:
    """Leave out the exceptions and the names of scorers."""
    return [alias for alias in aliases if not alias.startswith(("-", "sentiment:"))]


def _began(event: Event, posts: pl.DataFrame, explanation: Explanation) -> datetime | None:
    """Return when the posts with a term began or, if there are no terms, when all of them rose."""
    if words := [max(term.text.split(), key=len) for term in explanation.terms[:3]]:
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
