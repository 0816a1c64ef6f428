"""Advisory locks, so that any number of commands and workers can run at once.

A lock is its name, and each app declares its own. PostgreSQL frees a lock when its holder dies.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

import psycopg
from django.db import connection, transaction

_NAME = "eventsite {}"


class Lock(StrEnum):
    """Whoever needs several takes `TOPICS` first and `POSTS` last, so that none deadlocks."""

    TOPICS = "topics"
    OFFICIAL = "official"  # An agency's own counts, and their events.
    POSTS = "posts"  # Posts and all that is derived from them, up to events.


@contextmanager
def locked(lock: str) -> Iterator[None]:
    """Run a transaction, after waiting for any other that holds the lock."""
    with transaction.atomic():
        _call("pg_advisory_xact_lock", lock, connection.connection)
        yield


def take_if_free(lock: str) -> bool:
    """Take the lock for the rest of this transaction, unless another has it."""
    return _call("pg_try_advisory_xact_lock", lock, connection.connection)


@contextmanager
def locked_in_part(lock: str, parts: Iterable[int]) -> Iterator[None]:
    """Run a transaction that keeps out `locked`, and any other that wants one of these parts."""
    with transaction.atomic():
        _call("pg_advisory_xact_lock_shared", lock, connection.connection)
        for part in sorted(parts):
            _call("pg_advisory_xact_lock", f"{lock} {part}", connection.connection)
        yield


def share(lock: str, holder: psycopg.Connection) -> None:
    """Hold the lock, with any number of others, for as long as this connection lasts."""
    _call("pg_advisory_lock_shared", lock, holder)


def holders(lock: str) -> set[int]:
    """Return the database processes that have the lock."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            SELECT pid FROM pg_locks JOIN pg_database d ON d.oid = database
            WHERE locktype = 'advisory' AND granted AND datname = current_database()
                AND classid::bigint << 32 | objid::bigint = hashtextextended(%s, 0)
            """,
            [_NAME.format(lock)],
        )
        return {pid for (pid,) in cursor}


def claim(lock: str) -> bool:
    """Take the lock for as long as this thread's connection lasts, unless another has it."""
    connection.ensure_connection()
    return _call("pg_try_advisory_lock", lock, connection.connection)


@contextmanager
def held(lock: str) -> Iterator[None]:
    """Wait for the lock, and hold it across any number of transactions."""
    with own_connection() as holder:
        _call("pg_advisory_lock", lock, holder)
        yield


@contextmanager
def held_unless_awaited(lock: str) -> Iterator[bool]:
    """Hold the lock and yield True, or yield False at once if another is already waiting for it.

    This suits a task that does whatever is unfinished, since the one that waits will do this
    one's work too. Were all to wait, a long import would tie up every thread of every worker.
    """
    with own_connection() as holder:
        if is_next := _call("pg_try_advisory_lock", f"{lock} queue", holder):
            _call("pg_advisory_lock", lock, holder)
            _call("pg_advisory_unlock", f"{lock} queue", holder)
        yield is_next


def limit_waits(seconds: float) -> None:
    """Make this thread's connection give up on a lock of any kind after so long; 0 is never."""
    with connection.wrap_database_errors, connection.cursor() as cursor:
        cursor.cursor.execute(f"SET lock_timeout = '{seconds}s'")


def is_timeout(error: BaseException | None) -> bool:
    """Say whether giving up on a lock is what led to the error."""
    return error is not None and (
        isinstance(error, psycopg.errors.LockNotAvailable) or is_timeout(error.__context__)
    )


def own_connection() -> psycopg.Connection:
    """Return a new connection, which commits each statement at once and can send bytes whole."""
    params: dict[str, Any] = connection.get_connection_params() | {"cursor_factory": psycopg.Cursor}
    with connection.wrap_database_errors:
        return psycopg.connect(**params, autocommit=True)


def _call(function: str, lock: str, holder: psycopg.Connection) -> bool:
    query = f"SELECT {function}(hashtextextended(%s, 0))"
    with connection.wrap_database_errors:
        return bool(holder.execute(query, [_NAME.format(lock)]).fetchall()[0][0])
