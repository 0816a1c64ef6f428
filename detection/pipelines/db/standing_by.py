"""A worker's side of `pieces.py`: doing what other processes offer."""

import logging
import threading
from functools import lru_cache
from typing import Any

import psycopg
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection
from django.utils.module_loading import import_string

from detection.pipelines.db import locks, packing, pieces
from detection.pipelines.db.pieces import Work

logger = logging.getLogger(__name__)

_RETRY_SECONDS, _IDLE_SECONDS = 1, 2


def stand_by(stop: threading.Event) -> None:
    """Do pieces until told to stop, through any loss of the database."""
    while not stop.is_set():
        try:
            with locks.own_connection() as listener:
                _listen(listener, stop)
        except (DatabaseError, psycopg.Error):
            stop.wait(_RETRY_SECONDS)


def _listen(listener: psycopg.Connection, stop: threading.Event) -> None:
    pieces.own_backends.add(backend := listener.info.backend_pid)
    try:
        listener.execute(f"LISTEN {pieces.CHANNEL}")
        locks.share(pieces.STANDING_BY, listener)
        while not stop.is_set():
            if list(listener.notifies(timeout=_IDLE_SECONDS, stop_after=1)):
                while _do_one(listener):
                    pass
            else:
                _work.cache_clear()
    finally:
        pieces.own_backends.discard(backend)


def _do_one(listener: psycopg.Connection) -> bool:
    """The row is locked for as long as the piece takes, and is freed if this process dies."""
    with listener.transaction():
        piece = listener.execute(
            """
            SELECT id, offered_by, kind, work, item FROM detection_piece
            WHERE item IS NOT NULL AND offered_by <> ALL(%s::int[]) AND time_zone = %s
                AND offered_by IN (SELECT pid FROM pg_stat_activity)
            ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED
            """,
            [list(pieces.own_backends), settings.TIME_ZONE],
            binary=True,
        ).fetchone()
        if piece:
            store = "UPDATE detection_piece SET item = NULL, result = %s WHERE id = %s"
            listener.execute(store, [_result(*piece[1:]), piece[0]])
    return piece is not None


def _result(offered_by: int, kind: str, packed_work: bytes, item: bytes) -> bytes | None:
    """Return None on a failure. The piece's owner then does it, and meets the fault or not."""
    try:
        work = _work(offered_by, kind, packed_work)
        return packing.pack(work(packing.unpack(item, work.type_of("item"))))
    except Exception as failure:
        logger.warning("A piece of %s failed with %s", kind, type(failure).__name__)
        return None
    finally:
        connection.close()


@lru_cache(maxsize=1)
def _work(offered_by: int, kind: str, packed: bytes) -> Work[Any, Any]:
    """The same value serves all the pieces of one run, with whatever it has loaded."""
    if not issubclass(work_class := import_string(kind), Work):
        raise TypeError(kind)
    work: Work[Any, Any] = packing.unpack(packed, work_class)
    return work
