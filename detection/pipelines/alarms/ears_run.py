"""Detection as the paper has it: EARS on each series, and the mu_max rule."""

from dataclasses import asdict
from datetime import date

import numpy as np

from detection.core.alarms import ears
from detection.core.alarms.ears_alarms import find_alarms, is_event
from detection.core.method import Method
from detection.models import Event
from detection.models.score import BLOCK_DAYS, ScoreBlock, block_of
from detection.pipelines.alarms import series_days
from detection.pipelines.alarms.watched import Watched
from detection.pipelines.events import posts

# A changed day can lengthen an alarm that ended this long before: its quiet C3 days, and one.
REACH_BACK_DAYS = 3
# After so many collected days in a row, neither C2 nor C3 depends on an earlier one.
_RUN_UP_DAYS = ears.BASELINE_DAYS + ears.C2_LAG_DAYS + 2


def find_events(watched: Watched, method: Method, ending_from: date) -> list[Event]:
    """Store the scores from that day on, and return the alarms as unsaved events."""
    ScoreBlock.objects.filter(
        group__in=watched.group_ids, block__gte=block_of(ending_from)
    ).delete()
    first_column = _first_column_needed(watched, block_of(ending_from))
    events = []
    for position, group in enumerate(watched.groups):
        series = watched.ears(position, list(range(len(watched.areas))), first_column)
        scored = series.counts, series.expected_posts, series.threshold_posts, series.c2.score
        figures = np.stack([*scored, np.full_like(series.counts, np.nan)], axis=1)
        padded = np.pad(figures, ((0, 0), (0, 0), (BLOCK_DAYS,) * 2), constant_values=np.nan)
        for block in (block for block in watched.blocks if block >= block_of(ending_from)):
            start = (block + 1) * BLOCK_DAYS - watched.ordinals[0]
            days = padded[None, ..., start : start + BLOCK_DAYS]
            series_days.store_block(block, [group.id], watched.area_ids, days)
        signals = series.c2.signal | series.c3.signal
        areas = np.flatnonzero(signals[:, watched.ordinals >= ending_from.toordinal()].any(axis=1))
        events += _alarms(watched, position, areas.tolist(), ending_from)
    for event in events:
        if is_event(event.severity, event.posts_per_author, method):
            event.standing = Event.Standing.EVENT
        elif (event.posts_per_author or 0) > method.max_posts_per_author:
            event.set_aside = Event.SetAside.FEW_PEOPLE
    return events


def _first_column_needed(watched: Watched, block: int) -> int:
    """Return where the last unbroken run-up to this block begins."""
    is_collected = ~np.isnan(watched.calendar.volume[watched.ordinals < block * BLOCK_DAYS])
    return max(is_collected.tobytes().rfind(b"\1" * _RUN_UP_DAYS), 0)


def _alarms(watched: Watched, position: int, areas: list[int], ending_from: date) -> list[Event]:
    """Read these series' whole history, which `mu_max` is measured against."""
    if not areas:
        return []
    group = watched.groups[position]
    found = [
        Event(group=group, area=watched.areas[areas[row]], severity=a.mu_max or 0, **asdict(a))
        for row, a in find_alarms(watched.ears(position, areas), ending_from=ending_from)
    ]
    posts.add_tallies(group.id, found)
    return found
