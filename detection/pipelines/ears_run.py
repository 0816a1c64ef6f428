"""Detection as the paper has it: EARS on each series, and the mu_max rule."""

from dataclasses import asdict
from datetime import date

import numpy as np

from detection.core.alarms import find_alarms, is_event
from detection.core.method import Method
from detection.models import Event
from detection.models.score import BLOCK_DAYS, ScoreBlock, block_of
from detection.pipelines import event_posts, series_days
from detection.pipelines.watched import Watched

# A changed day can lengthen an alarm that ended this long before: its quiet C3 days, and one.
REACH_BACK_DAYS = 3


def find_events(watched: Watched, method: Method, ending_from: date) -> list[Event]:
    """Store the scores from that day on, and return the alarms as unsaved events."""
    ScoreBlock.objects.filter(block__gte=block_of(ending_from)).delete()
    events = []
    for position, group in enumerate(watched.groups):
        series = watched.ears(position, list(range(len(watched.areas))))
        figures = np.stack(
            [series.counts, series.expected_posts, series.threshold_posts, series.c2.score], axis=1
        )
        padded = np.pad(figures, ((0, 0), (0, 0), (BLOCK_DAYS,) * 2), constant_values=np.nan)
        for block in (block for block in watched.blocks if block >= block_of(ending_from)):
            start = (block + 1) * BLOCK_DAYS - watched.ordinals[0]
            days = padded[None, ..., start : start + BLOCK_DAYS]
            series_days.store_block(block, [group.id], watched.area_ids, days)
        found = [
            Event(group=group, area=watched.areas[row], severity=alarm.mu_max or 0, **asdict(alarm))
            for row, alarm in find_alarms(series, ending_from=ending_from)
        ]
        event_posts.add_tallies(group.id, found)
        events += found
    for event in events:
        if is_event(event.severity, event.posts_per_author, method):
            event.standing = Event.Standing.EVENT
        elif (event.posts_per_author or 0) > method.max_posts_per_author:
            event.set_aside = Event.SetAside.FEW_PEOPLE
    return events
