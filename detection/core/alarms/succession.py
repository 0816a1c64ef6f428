"""Which stored event each newly found alarm continues, so that events keep their ids."""

from collections.abc import Sequence
from datetime import date
from typing import Protocol, TypeVar


class Span(Protocol):
    @property
    def start(self) -> date: ...
    @property
    def end(self) -> date: ...


Stored = TypeVar("Stored", bound=Span)


def overlap(one: Span, other: Span) -> bool:
    return one.start <= other.end and other.start <= one.end


def predecessors(found: Sequence[Span], stored: Sequence[Stored]) -> list[Stored | None]:
    """Return, for each alarm of one series, the stored event that it continues, if any.

    `stored` is in order of preference. Each goes to the first alarm that shares a day with it,
    so when two events merge the preferred id lasts, and when one splits its first part keeps it.
    But where a merger comes apart again, each part goes back to the event that it was.
    """
    free = list(stored)
    chosen = []
    for position, alarm in enumerate(found):
        sharing = [event for event in free if overlap(alarm, event)]
        if sharing[1:] and any(overlap(later, sharing[0]) for later in found[position + 1 :]):
            sharing.sort(key=lambda event: (event.start, event.end) != (alarm.start, alarm.end))
        if sharing:
            free.remove(sharing[0])
        chosen.append(sharing[0] if sharing else None)
    return chosen
