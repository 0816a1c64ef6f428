"""Advisory locks, so that any number of commands and workers can run at once."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import IntEnum

from django.db import transaction

from detection.pipelines.db import bulk

_NAMESPACE = 0x65766E74  # "evnt"


class Lock(IntEnum):
    """Whoever waits for several takes them in this order: `TOPICS`, `SUMMARIES`, `POSTS`."""

    POSTS = 2  # Posts and all that is derived from them, up to events.
    NEWS = 3
    SUMMARIES = 4
    FIRST_ADMIN = 5
    TOPICS = 6
    NOTICES = 7


@contextmanager
def locked(lock: Lock) -> Iterator[None]:
    """Run a transaction, after waiting for any other that holds the lock."""
    with transaction.atomic():
        bulk.execute(f"SELECT pg_advisory_xact_lock({_NAMESPACE}, {lock.value})")
        yield
