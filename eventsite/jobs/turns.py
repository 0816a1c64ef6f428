"""Taking turns at a task that does whatever is unfinished, across all workers."""

from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.db import connection
from psycopg import sql


@contextmanager
def turn(name: str) -> Iterator[bool]:
    """Wait for any run under way, then yield True. Yield False at once if another is waiting.

    The one that waits will do this one's work too. Were all to wait, a long import would leave
    every thread of every worker queueing. The locks end with their connection.
    """
    with (
        connection.wrap_database_errors,
        psycopg.connect(**connection.get_connection_params(), autocommit=True) as locks,
    ):

        def call(function: str, lock: str) -> object:
            query = sql.SQL("SELECT {}(hashtext(%s))").format(sql.Identifier(function))
            return locks.execute(query, [f"eventsite {name} {lock}"]).fetchall()[0][0]

        if is_next := bool(call("pg_try_advisory_lock", "waiting")):
            call("pg_advisory_lock", "running")
            call("pg_advisory_unlock", "waiting")
        yield is_next
