"""Whether an outbreak is new, growing or fading, by how much it is reported."""

from collections.abc import Mapping
from datetime import date
from enum import StrEnum

from detection.core.outbreaks.episodes import ONSET, QUIET


class Trend(StrEnum):
    NEW = "new"
    GROWING = "growing"
    STEADY = "steady"
    FADING = "fading"
    QUIET = "quiet"


def trend(daily_voices: Mapping[date, int], day: date) -> Trend:
    """Hold the three days to `day` against the three before: growing is 3/2 as many, fading 2/3."""
    ages = {day - each: count for each, count in daily_voices.items() if each <= day}
    if not ages or max(ages) < ONSET:
        return Trend.NEW
    if min(ages) > QUIET:
        return Trend.QUIET
    latest = sum(count for age, count in ages.items() if age < ONSET)
    before = sum(count for age, count in ages.items() if ONSET <= age < 2 * ONSET)
    if 3 * latest <= 2 * before:
        return Trend.FADING
    return Trend.GROWING if latest > 1 and 2 * latest >= 3 * before else Trend.STEADY
