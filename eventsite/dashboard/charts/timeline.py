"""The geometry of the strip that shows how many events each day had."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

from detection.models.event import EventQuerySet
from eventsite.dashboard.overview import levels
from eventsite.dashboard.overview.data_status import DataStatus

HEIGHT = 100
_TICKS = 6


@dataclass(frozen=True)
class Timeline:
    """Paths and spans have one unit a day."""

    first_day: date
    days: int
    bars: dict[int, str]  # By level of severity.
    gaps: list[tuple[int, int]]  # First day and length, as is `chosen`.
    chosen: tuple[int, int] | None
    ticks: list[tuple[date, float]]  # With a percentage of the width.


def timeline(
    events: EventQuerySet, status: DataStatus, since: date | None, until: date | None
) -> Timeline | None:
    if not status.days:
        return None
    first, last = status.days[0], status.days[-1]
    days = (last - first).days + 1

    def span(start: date, end: date) -> tuple[int, int]:
        begin, stop = max((start - first).days, 0), min((end - first).days + 1, days)
        return begin, max(stop - begin, 0)

    counts = np.zeros((len(levels.NAMES), days))
    for start, end, severity in events.values_list("start", "end", "severity"):
        begin, length = span(start, end)
        counts[-levels.level(severity), begin : begin + length] += 1
    # On a root scale, a day with one event stays visible beside a day with fifty.
    tops = np.sqrt(counts.cumsum(axis=0) / max(counts.sum(axis=0).max(), 4)) * HEIGHT
    step = math.ceil(days / _TICKS)
    return Timeline(
        first,
        days,
        bars={
            level: "".join(
                f"M{x + 0.1:.1f},{HEIGHT}v-{tops[-level, x]:.0f}h.8V{HEIGHT}z"
                for x in np.flatnonzero(counts[-level])
            )
            for level in levels.NAMES
        },
        gaps=[span(start, end) for start, end in status.gaps],
        chosen=span(since or first, until or last) if since or until else None,
        ticks=[
            (first + timedelta(x), round(100 * (x + 0.5) / days, 2))
            for x in range(step // 2, days - step // 2, step)  # The last has room for its label.
        ],
    )
