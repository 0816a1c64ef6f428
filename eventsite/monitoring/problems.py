"""What has stopped working: stalled stages, silent sources, and posts that outstay retention."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django.utils import timezone

from detection.models import Stage
from detection.models.source import Source
from eventsite.privacy import retention
from summaries.models import Feed

# Several runs missed: the cycle runs every 5 minutes, and feeds are polled every 30.
STALLED_AFTER = timedelta(hours=1)
FEEDS_STALLED_AFTER = timedelta(hours=2)


@dataclass(frozen=True)
class Problem:
    name: str
    message: str
    patience: timedelta = timedelta(minutes=5)  # How long it must last before admins are told.


def current(now: datetime) -> list[Problem]:
    return [
        *_stalled_stages(now),
        *_silent_sources(now),
        *_unchecked_deletes(),
        *_failing_feeds(),
        *_stale_feeds(now),
        *stopped_retention(now),
    ]


def is_stalled(stage: Stage, now: datetime) -> bool:
    limit = FEEDS_STALLED_AFTER if stage.name == Stage.Name.FEEDS else STALLED_AFTER
    return now - (stage.succeeded_at or now) > limit


def stopped_retention(now: datetime) -> Iterator[Problem]:
    """Judged by the posts themselves, so that no cause is missed."""
    if day := retention.overdue_since(now=now):
        message = f"Posts from {day} have outlasted the retention period: try `eventsite purge`."
        yield Problem("retention", message, timedelta(hours=2))


def _stalled_stages(now: datetime) -> Iterator[Problem]:
    """An error can quote a post's row, and these messages reach every client and leave the site."""
    for stage in Stage.objects.order_by("name") or [Stage(Stage.Name.DETECTION)]:
        name = f"stage {stage.name}"
        why = "`eventsite status` says why." if stage.error else "is a worker running, and beat?"
        if stage.succeeded_at is None:
            yield Problem(name, f"The {stage.name} stage has never finished: {why}", STALLED_AFTER)
        elif is_stalled(stage, now):
            since = clock(stage.succeeded_at)
            yield Problem(name, f"The {stage.name} stage has not finished since {since}: {why}")


def _silent_sources(now: datetime) -> Iterator[Problem]:
    for source in Source.objects.failing(now):
        since = clock(source.heard_at or source.configured_at)
        message = f"The source {source.name} has sent nothing since {since}"
        yield Problem(
            f"source {source.id}", message + (f": {source.error}" if source.error else ".")
        )


def _unchecked_deletes() -> Iterator[Problem]:
    for source in Source.objects.enabled().exclude(deletes_error=""):
        message = f"Deleted posts are not being removed from {source.name}: {source.deletes_error}"
        yield Problem(f"deletes {source.id}", message, timedelta(hours=1))


def _failing_feeds() -> Iterator[Problem]:
    """A feed's address, and so its error, can hold a key."""
    for feed in Feed.objects.exclude(error="").order_by("id"):
        message = f"A news feed from {urlsplit(feed.url).hostname} is failing."
        yield Problem(f"feed {feed.id}", message, timedelta(days=1))


def _stale_feeds(now: datetime) -> Iterator[Problem]:
    for feed in Feed.objects.order_by("id"):
        if feed.is_stale(now):
            host, since = urlsplit(feed.url).hostname, f"{feed.fresh_at:%Y-%m-%d}"
            message = f"A news feed from {host} answers, but has had nothing new since {since}."
            yield Problem(f"stale feed {feed.id}", message)


def clock(instant: datetime) -> str:
    return f"{timezone.localtime(instant):%Y-%m-%d %H:%M %Z}"
