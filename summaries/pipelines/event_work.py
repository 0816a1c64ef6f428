"""Bringing something of each event up to date, a few events at a time and on any worker."""

import logging
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import OperationalError, transaction

from detection.models import Event
from detection.models.event import EventQuerySet
from detection.pipelines.db.locks import locked_in_part
from detection.pipelines.db.pieces import Work, shared_out
from detection.pipelines.db.read_ahead import gathered
from summaries.pipelines.locks import SUMMARIES

logger = logging.getLogger(__name__)

# A piece ends once it has about so many posts. Every event costs at least what a few hundred do.
_PIECE_POSTS, _EVENT_POSTS, _MOST_READ = 4_000, 200, 1_000


class UnexplainedError(Exception):
    """An event could not be explained. The log has the cause in full."""


class Failures(list[str]):
    """Events are taken oldest first, so one that always failed would hold up every later one."""

    @contextmanager
    def kept(self, event: Event) -> Iterator[None]:
        try:
            with transaction.atomic():
                yield
        except OperationalError:
            raise
        except Exception as failure:
            logger.exception("Event %s could not be explained", event.id)
            self.append(f"event {event.id}: {failure!r}")


class EventWork(Work[list[int], list[str]]):
    """Each piece is a transaction, so an interrupted run loses little."""

    uses_database = True

    @abstractmethod
    def outdated(self) -> EventQuerySet:
        """Return the events that need the work, oldest first."""

    @abstractmethod
    def update(self, events: EventQuerySet, failures: Failures) -> None: ...

    def run(self) -> None:
        posts = dict(self.outdated().values_list("id", "post_count"))
        ids = gathered(posts, lambda n: _EVENT_POSTS + min(posts[n], _MOST_READ), _PIECE_POSTS)
        if failures := [each for piece in shared_out(self, ids) for each in piece]:
            raise UnexplainedError(failures[0])

    def __call__(self, item: list[int]) -> list[str]:
        failures = Failures()
        with locked_in_part(SUMMARIES, item):
            # Asked again, since another worker may have done them meanwhile.
            self.update(self.outdated().filter(id__in=item), failures)
        return failures
