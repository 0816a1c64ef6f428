"""Which summaries have to be made, or made again."""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import date, timedelta

from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet

from detection.models import Day, Event
from detection.models.erasure import first_kept_day
from detection.models.event import EventQuerySet
from detection.pipelines.db.locks import locked
from summaries.core.limits import BASELINE_DAYS, NEWS_MARGIN
from summaries.models import Article, DayWords, NewsSeen, Summary
from summaries.pipelines.locks import SUMMARIES

# Old posts are deleted, or come late, all day long. So few change no baseline enough to remake a
# month's work.
_STRAY_SHARE = 0.01
_NO_REVISION = -1


def outdated() -> EventQuerySet:
    """Return the alarms to summarise, oldest first. Those of purged days stay as they are."""
    changed = (
        Q(summary=None) | Q(summary__is_stale=True) | ~Q(summary__event_revision=F("revision"))
    )
    goes_on = Q(outbreak__isnull=False, end__gte=first_kept_day())
    return (
        Event.objects.alarms()
        .filter(changed, Q(start__gte=first_kept_day()) | Q(series__isnull=False) | goes_on)
        .order_by("start", "id")
    )


def mark_stale(days: Iterable[date]) -> None:
    """Have all that was drawn from these days' posts checked, since some have been erased."""
    days = sorted(days)
    with locked(SUMMARIES):
        DayWords.objects.filter(day__in=days).update(counts=None)
        _reaching(days, timedelta(0), timedelta(0)).update(event_revision=_NO_REVISION)
        Summary.objects.filter(
            event__standing=Event.Standing.WITHDRAWN, event__risen_days__overlap=days
        ).delete()


def note_changes() -> None:
    """Mark the summaries whose days have new articles, or whose baselines have other posts."""
    with locked(SUMMARIES):
        _reaching(_days_with_new_articles(), NEWS_MARGIN, NEWS_MARGIN).update(is_stale=True)
        days_after = [day + timedelta(1) for day in _resized_days()]
        _reaching(days_after, timedelta(BASELINE_DAYS - 1), None).update(is_stale=True)


def note_removed_articles(articles: QuerySet[Article]) -> None:
    """Have the summaries that these articles could bear on made again."""
    days = [day.date() for day in articles.datetimes("published_at", "day")]
    _reaching(days, NEWS_MARGIN, NEWS_MARGIN).update(is_stale=True)


def _days_with_new_articles() -> list[date]:
    seen = NewsSeen.objects.get_or_create(pk=1)[0]
    newest = Article.objects.aggregate(last=Max("id", default=0))["last"]
    new = Article.objects.filter(id__gt=seen.last_article_id, id__lte=newest)
    NewsSeen.objects.update(last_article_id=newest)
    return [day.date() for day in new.datetimes("published_at", "day")]


def _resized_days() -> list[date]:
    posts = OuterRef("post_count")
    much_the_same = posts * (1 - _STRAY_SHARE), posts * (1 + _STRAY_SHARE)
    seen = DayWords.objects.filter(day=OuterRef("day"), post_count__range=much_the_same)
    kept = Day.objects.filter(day__gte=first_kept_day(), post_count__isnull=False)
    resized = dict(kept.filter(~Exists(seen)).values_list("day", "post_count"))
    DayWords.objects.filter(Q(day__in=resized) | ~Q(day__in=Day.objects.values("day"))).delete()
    DayWords.objects.bulk_create(DayWords(day, posts or 0) for day, posts in resized.items())
    return sorted(resized)


def _reaching(days: list[date], before: timedelta, after: timedelta | None) -> QuerySet[Summary]:
    """Return the summaries with one of these days from `before` their start to `after` their end.

    With no `after`, the stretch ends at their start.
    """
    if not days:
        return Summary.objects.none()
    near = Summary.objects.filter(
        event__start__lte=days[-1] + before, event__end__gte=days[0] - (after or timedelta(0))
    )
    touched = [
        event_id
        for event_id, start, end in near.values_list("pk", "event__start", "event__end")
        if days[bisect_left(days, start - before)] <= (start if after is None else end + after)
    ]
    return Summary.objects.filter(pk__in=touched)
