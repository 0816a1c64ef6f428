"""The detector for series of which nothing is known but their counts: all are peers."""

from collections.abc import Mapping

import numpy as np

from detection.core.alarms.ears import Scores
from detection.core.calibrated import evidence
from detection.core.calibrated.collection import Collected
from detection.core.calibrated.holiday import Occasion
from detection.core.calibrated.tails import Array
from detection.core.calibrated.tracker import Tracker

# No series for "everywhere" stands by to report a shared rise, so peers excuse only so much.
_MAX_SHARED_RISE = 1.5


def score_days(
    counts: Array,
    collected: Collected,
    false_events_per_month: float,
    occasions: Mapping[int, Occasion | None] | None = None,
) -> Scores:
    """Score a row for each series and a column for each day. NaN marks an uncollected day.

    `occasions` are by column.
    """
    tracker = Tracker((1, len(counts)), max_shared_rise=_MAX_SHARED_RISE)
    figures = np.full((4, *counts.shape), np.nan)
    signal = np.zeros(counts.shape, bool)
    for day, today in enumerate(counts.T):
        verdict = tracker.step(day, today[None], collected.on(day), (occasions or {}).get(day))
        if verdict.is_judged.any():
            chance = evidence.daily_chance(false_events_per_month, verdict.is_live.sum())
            limit = evidence.limit_for(chance)
            expected, threshold, score, _ = verdict.figures(today[None], limit)[:, 0]
            deviation = np.sqrt(verdict.windows.forecast.variance[0, 0])
            figures[:, :, day] = expected, deviation, threshold, score
            signal[:, day] = score > limit
    expected, deviation, threshold, score = figures
    return Scores(expected, deviation, threshold, score, signal)
