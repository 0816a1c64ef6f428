"""Long work, cut into pieces that any worker can take.

Whoever has the work keeps its transaction and its lock, and uses the results in order. It does
itself every piece that no worker has finished. So nothing depends on how many workers there are,
or on one that dies. `standing_by.py` is the workers' side.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from functools import cached_property
from typing import Any, ClassVar, Generic, TypeVar, get_type_hints

import psycopg
from django.conf import settings
from django.db import connection

from detection.pipelines.db import locks, packing

T = TypeVar("T")
U = TypeVar("U")

# Workers share this lock. One with another time zone would put posts on other days, so is left out.
STANDING_BY = f"standing by in {settings.TIME_ZONE}"
CHANNEL = "eventsite_pieces"
# A worker that takes longer over a piece is taken to have hung.
_PATIENCE = "120s"
# How often a process that is busy with a piece looks whether the workers have finished theirs.
_GLANCE_SECONDS = 0.03
_UNFINISHED = (
    "SELECT id FROM detection_piece WHERE offered_by = pg_backend_pid() AND item IS NOT NULL"
)

# The database processes through which this process offers pieces, or stands by for others'.
own_backends: set[int] = set()


class Work(ABC, Generic[T, U]):
    """A frozen dataclass whose fields, items and results can be packed.

    Doing an item twice must do no harm.
    """

    # If not, it makes no query, and so can be done while its caller's transaction is open.
    uses_database: ClassVar[bool] = False

    @abstractmethod
    def __call__(self, item: T) -> U: ...

    @classmethod
    def type_of(cls, name: str) -> Any:
        """Return the type of the `item`, or of what it will `return`."""
        return get_type_hints(cls.__call__)[name]


def shared_out(work: Work[T, U], items: Iterable[T]) -> Generator[U]:
    """Yield the result of each item, in order. The items may come from the database."""
    if work.uses_database and connection.in_atomic_block:
        yield from map(work, items)  # No other connection would see what the caller has written.
        return
    with _Sharing(work) as sharing:
        for item in items:
            while not sharing.place(item):
                yield sharing.oldest_result()
        while sharing.under_way:
            yield sharing.oldest_result()


def clear_abandoned() -> None:
    """Delete the pieces, and so the posts, that a killed process was waiting for."""
    with connection.cursor() as cursor:
        cursor.execute(
            """
            DELETE FROM detection_piece WHERE id IN (
                SELECT id FROM detection_piece
                WHERE offered_by NOT IN (SELECT pid FROM pg_stat_activity) FOR UPDATE SKIP LOCKED
            )
            """
        )


class _Sharing(ExitStack, Generic[T, U]):
    def __init__(self, work: Work[T, U]) -> None:
        super().__init__()
        self._work = work
        self._pool = ThreadPoolExecutor(1)
        self.callback(self._pool.shutdown, cancel_futures=True)
        # Each item, with its future here or the id of its row.
        self.under_way: deque[tuple[T, Future[U] | int]] = deque()

    def place(self, item: T) -> bool:
        """Offer the item or keep it for here, unless the oldest result should be used first.

        Everyone has one to do and one to do next. A slow piece holds up no other until the
        results behind it are too many to keep.
        """
        while True:
            workers = other_workers() if self.under_way else 0
            if len(self.under_way) > 1 + 6 * workers:
                return False
            offered, here = self._unfinished_offers() if workers else [], self._unfinished_here()
            if len(offered) < 2 * workers:
                self.under_way.append((item, self._offer(item)))
                return True
            if workers and self.under_way[0][1] not in [*here, *offered]:
                return False
            if len(here) < 2:
                self.under_way.append((item, self._pool.submit(self._do, item)))
                return True
            wait(here[:1], _GLANCE_SECONDS)

    def oldest_result(self) -> U:
        """Deleting a piece waits for the worker that has it. Without a result, it is done here."""
        while isinstance(where := self.under_way[0][1], int) and where in self._unfinished_offers():
            if here := self._unfinished_here():
                wait(here, _GLANCE_SECONDS)
            elif not self._take_back_newest():
                break
        item, where = self.under_way.popleft()
        if isinstance(where, Future):
            return where.result()
        packed = None
        with connection.wrap_database_errors, suppress(psycopg.errors.LockNotAvailable):
            (packed,) = self._ask(
                "DELETE FROM detection_piece WHERE id = %s RETURNING result", where
            )
        if packed is None:
            return self._work(item)
        result: U = packing.unpack(packed, self._work.type_of("return"))
        return result

    def _do(self, item: T) -> U:
        try:
            return self._work(item)
        finally:
            connection.close()  # This thread's own, if it has opened one.

    def _offer(self, item: T) -> int:
        kind = type(self._work)
        piece_id, _ = self._ask(
            """
            INSERT INTO detection_piece (offered_by, time_zone, kind, work, item)
            VALUES (pg_backend_pid(), %s, %s, %s, %s) RETURNING id, pg_notify(%s, '')
            """,
            settings.TIME_ZONE,
            *(f"{kind.__module__}.{kind.__name__}", packing.pack(self._work), packing.pack(item)),
            CHANNEL,
        )
        return int(piece_id)

    def _take_back_newest(self) -> bool:
        """Start here on the last offer that no worker has begun, if there is one."""
        newest = f"{_UNFINISHED} ORDER BY id DESC LIMIT 1 FOR UPDATE SKIP LOCKED"
        (taken,) = self._ask(f"DELETE FROM detection_piece WHERE id = ({newest}) RETURNING id")
        if taken is not None:
            position = [where for _, where in self.under_way].index(taken)
            item, _ = self.under_way[position]
            self.under_way[position] = item, self._pool.submit(self._do, item)
        return taken is not None

    def _unfinished_offers(self) -> list[int]:
        return list(self._ask(f"SELECT array({_UNFINISHED})")[0])

    def _unfinished_here(self) -> list[Future[U]]:
        return [each for _, each in self.under_way if isinstance(each, Future) and not each.done()]

    def _ask(self, query: str, *values: object) -> tuple[Any, ...]:
        with connection.wrap_database_errors:
            return self._offering.execute(query, values, binary=True).fetchone() or (None,)

    @cached_property
    def _offering(self) -> psycopg.Connection:
        """Pieces are committed at once, so they have a connection of their own."""
        offering = self.enter_context(locks.own_connection())
        own_backends.add(backend := offering.info.backend_pid)
        self.callback(own_backends.discard, backend)
        self.callback(self._withdraw_all)
        offering.execute(f"SET lock_timeout = '{_PATIENCE}'")
        return offering

    def _withdraw_all(self) -> None:
        """Pieces are large, and in long work autovacuum is too busy to free their room."""
        with suppress(psycopg.Error):
            self._offering.execute(
                "DELETE FROM detection_piece WHERE offered_by = pg_backend_pid()"
            )
            self._offering.execute("VACUUM (SKIP_LOCKED, TRUNCATE false) detection_piece")


def other_workers() -> int:
    return len(locks.holders(STANDING_BY) - own_backends)
