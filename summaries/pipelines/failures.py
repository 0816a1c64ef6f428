"""Carrying on past an event that cannot be explained."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from detection.models import Event

logger = logging.getLogger(__name__)


class Failures:
    """Events are taken oldest first, so one that always failed would hold up every later one."""

    def __init__(self) -> None:
        self._first: Exception | None = None

    @contextmanager
    def kept(self, event: Event) -> Iterator[None]:
        try:
            with transaction.atomic():
                yield
        except Exception as failure:
            logger.error("Event %s could not be explained: %r", event.id, failure)
            self._first = self._first or failure

    def raise_first(self) -> None:
        if self._first:
            raise self._first
