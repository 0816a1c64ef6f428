"""Whether an outbreak is new, growing or fading, by how much it is reported."""

from bisect import bisect
from collections.abc import Collection, Mapping
from datetime import date
from enum import StrEnum

from detection.core.outbreaks.episodes import ONSET, QUIET


class Trend(StrEnum):
    NEW = "new"
    GROWING = "growing"
    STEADY = "steady"
    FADING = "fading"
    QUIET = "quiet"
    UNKNOWN = "unknown"


def trend(daily_voices: Mapping[date, int], day: date, collected: Collection[date]) -> Trend:
    """Hold the three days to `day` against the three before: growing is 3/2 as many, fading 2/3.

    Only `collected` days age a report, since an outage is not a zero. With none of the last three
    collected, the trend is unknown.
    """
    reported = {each: count for each, count in daily_voices.items() if each <= day}
    if not reported or day - min(reported) < ONSET:
        return Trend.NEW
    heard = sorted(each for each in collected if each <= day)
    ages = [(len(heard) - bisect(heard, each), count) for each, count in reported.items()]
    if min(ages)[0] > QUIET.days:
        return Trend.QUIET
    if not heard or day - heard[-1] >= ONSET:
        return Trend.UNKNOWN
    if max(ages)[0] < ONSET.days:
        return Trend.NEW
    latest = sum(count for age, count in ages if age < ONSET.days)
    before = sum(count for age, count in ages if ONSET.days <= age < 2 * ONSET.days)
    if 3 * latest <= 2 * before:
        return Trend.FADING
    return Trend.GROWING if latest > 1 and 2 * latest >= 3 * before else Trend.STEADY
