"""The order in which events changed, for clients that keep a copy of them.

Triggers add a `Touch` in the transaction of any write that a client could see. A number drawn
then would not do as a cursor, since a long transaction commits its low number after readers have
passed it. So touches are numbered only once they are committed, by one transaction at a time.
"""

from dataclasses import dataclass

from django.db import connection, transaction

from eventsite.models import Change, ChangeLog, Touch

CURSOR = "^[0-9a-f]{8}-[0-9]{1,18}$"

_NUMBER_TOUCHES = """
    WITH touched AS (DELETE FROM eventsite_touch RETURNING event_id)
    INSERT INTO eventsite_change (event_id, position)
    SELECT event_id, %(last)s + row_number() OVER (ORDER BY event_id) FROM touched GROUP BY event_id
    ON CONFLICT (event_id) DO UPDATE SET position = excluded.position
"""


class ForeignCursorError(Exception):
    """The cursor comes from another database, or from this one before it was restored."""


@dataclass(frozen=True)
class Page:
    event_ids: list[int]
    cursor: str
    has_more: bool


def since(cursor: str | None, *, limit: int) -> Page:
    """Return the events whose latest change came after the cursor, the earliest first."""
    number_touches()
    log = ChangeLog.load()
    name, position = cursor.split("-") if cursor else (log.name, "0")
    if name != log.name or int(position) > log.last_position:
        raise ForeignCursorError
    found = list(Change.objects.filter(position__gt=position).order_by("position")[: limit + 1])
    shown = found[:limit]
    reached = shown[-1].position if shown else position
    return Page([change.event_id for change in shown], f"{name}-{reached}", len(found) > limit)


def number_touches() -> None:
    if not Touch.objects.exists():
        return
    ChangeLog.load()
    with transaction.atomic(), connection.cursor() as cursor:
        log = ChangeLog.objects.select_for_update().get()
        cursor.execute(_NUMBER_TOUCHES, {"last": log.last_position})
        log.last_position += cursor.rowcount
        log.save()


def void_cursors() -> None:
    """Make every client start again, as it must when the database has gone back in time."""
    ChangeLog.objects.update(name=ChangeLog().name)
