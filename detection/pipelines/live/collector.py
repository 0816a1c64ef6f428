"""One collector's work: follow its network, store what comes, and back off when that fails."""

import logging
import math
import random
import threading
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime

from django.db import Error as DatabaseError
from django.db import connection
from django.utils import timezone

from detection.core.errors import UserError, printable
from detection.models.source import AllowedHost, Source
from detection.pipelines.db import locks
from detection.pipelines.live import deletes, receiving, setup
from detection.pipelines.live.receiving import CapReachedError, SupersededError
from detection.pipelines.live.scope import Scope, load_scope
from detection.sources.http import web
from detection.sources.http.guard import WebError
from detection.sources.live import bluesky, mastodon, x
from detection.sources.live.delivery import Delivery, RefusalError, Service

logger = logging.getLogger(__name__)

_LONGEST_ASKED_WAIT_SECONDS = 3_600
_MOST_POLLS_TO_WAIT = 10  # Any longer, and the collector would seem silent.


@dataclass(frozen=True)
class Pace:
    """In seconds."""

    batch: float = 5
    poll: float = 60
    patience: float = web.DEADLINE_SECONDS
    first_retry: float = 1
    longest_retry: float = 300
    look_for_changes: float = 3


class Collector:
    def __init__(self, source_id: int, pace: Pace) -> None:
        self.stop = threading.Event()
        self._source_id = source_id
        self._pace = pace
        self._retry_seconds = pace.first_retry

    def run(self) -> None:
        """Work until stopped. While another process has this source, stand by."""
        try:
            while not self.stop.is_set():
                self.stop.wait(self.attempt())
        finally:
            connection.close()

    def attempt(self) -> float:
        """Poll once, or follow a stream until it fails. Return the seconds to wait after it."""
        source = None
        try:
            if locks.claim(f"collector {self._source_id}"):
                source = Source.objects.enabled().filter(id=self._source_id).first()
            if not source:
                return self._pace.look_for_changes
            pages = self._collect(source)
        except SupersededError:
            return self._pace.first_retry
        except Exception as error:
            return self._back_off(source, error)
        return self._pace.poll * _polls_to_wait(source, pages)

    def _collect(self, source: Source) -> int:
        """Return how many pages of posts came."""
        pages = 0
        service = Service(source.url, AllowedHost.names(), source.token, self._pace.patience)
        scope = load_scope(source)
        _ask_for_deletes(source, service, scope)
        receiving.refuse_if_full(source)
        with closing(self._deliveries(source, service, timezone.now())) as deliveries:
            for delivery in deliveries:
                receiving.receive(source, delivery, scope, now=timezone.now())
                receiving.note_heard(source, timezone.now())
                self._retry_seconds = self._pace.first_retry
                receiving.refuse_if_full(source)
                pages += delivery.posts is not None
                if self.stop.is_set():
                    break
        return pages

    def _deliveries(self, source: Source, service: Service, now: datetime) -> Generator[Delivery]:
        position = source.cursor, source.complete_to
        if source.kind == Source.Kind.BLUESKY:
            return bluesky.follow(service, *position, batch_seconds=self._pace.batch)
        if source.kind == Source.Kind.MASTODON:
            return mastodon.poll(service, source.hashtags, *position, now=now)
        query = setup.x_query(source)
        return x.poll(service, query, *position, now=now, affordable=lambda: affordable(source))

    def _back_off(self, source: Source | None, error: Exception) -> float:
        """Record the cause. Wait twice as long each time, with jitter, or as long as was asked."""
        is_capped = isinstance(error, CapReachedError)
        if isinstance(error, DatabaseError):
            connection.close()
        if source:
            cause = cause_of(error, source)
            if cause != source.error:
                is_expected = isinstance(error, UserError | DatabaseError)
                logger.warning("Collector %s: %s", source, cause, exc_info=not is_expected)
            with suppress(DatabaseError):
                receiving.note_failure(source, cause, is_capped=is_capped)
        if is_capped:
            return self._pace.poll
        seconds = self._retry_seconds * random.uniform(0.75, 1)
        self._retry_seconds = min(2 * self._retry_seconds, self._pace.longest_retry)
        if isinstance(error, RefusalError) and error.retry_at:
            asked = (error.retry_at - timezone.now()).total_seconds()
            return seconds + min(max(asked, 0), _LONGEST_ASKED_WAIT_SECONDS)
        return seconds


def _polls_to_wait(source: Source, pages: int) -> float:
    """Keep within Mastodon's limit on paging, which the collectors of one instance share."""
    if source.kind != Source.Kind.MASTODON:
        return 1
    requests = pages + max(len(source.hashtags), 1)  # Each timeline ends with an empty page.
    sharing = Source.objects.enabled().filter(url=source.url).count()
    return min(max(requests * sharing / mastodon.PAGES_A_MINUTE, 1), _MOST_POLLS_TO_WAIT)


def _ask_for_deletes(source: Source, service: Service, scope: Scope) -> None:
    """A failure here is shown, and stops no collecting, unless it is a rate limit."""
    asks = {Source.Kind.MASTODON.value: deletes.ask_mastodon, Source.Kind.X.value: deletes.ask_x}
    if not (ask := asks.get(source.kind)):
        return
    cause = source.deletes_error
    try:
        for delivery in ask(source, service, now=timezone.now()):
            receiving.receive(source, delivery, scope, now=timezone.now())
            cause = ""
    except WebError as error:
        if isinstance(error, RefusalError) and error.status == 429 and ask is deletes.ask_mastodon:
            raise
        cause = cause_of(error, source)
    Source.objects.filter(id=source.id).update(deletes_error=cause)


def affordable(source: Source) -> int:
    """Return how many more posts this month's cap allows."""
    left = source.monthly_cap_usd - source.spent_usd(timezone.now())
    posts = math.floor(left / source.usd_per_post + 1e-6)
    if posts < x.SMALLEST_PAGE:
        raise CapReachedError(f"this month's cap of ${source.monthly_cap_usd:,.2f} is spent")
    return posts


def cause_of(error: Exception, source: Source) -> str:
    """A server may quote the token back, and the database a post."""
    cause = str(error) if isinstance(error, UserError) else f"it failed with {type(error).__name__}"
    return printable(cause.replace(source.token, "[token]") if source.token else cause)
