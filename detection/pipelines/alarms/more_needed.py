"""How many more posts a day needed for an event to be listed, which is more than for an alarm."""

import numpy as np
from numpy.typing import NDArray

from detection.core.alarms import subject
from detection.core.alarms.ears_alarms import event_counts
from detection.core.alarms.series import ScoredSeries
from detection.core.method import Method
from detection.models import Area, Event, KeywordGroup
from detection.pipelines.alarms.calendars import load_calendars
from detection.pipelines.alarms.post_checks import is_illness
from detection.pipelines.alarms.series_days import SeriesDays, series_days


def more_needed(
    group: KeywordGroup, area: Area, series: SeriesDays, method: Method
) -> NDArray[np.float64]:
    """Return, for each day of this one series, how many more people's posts list an event.

    That holds whatever they say. It is 0 on a day of an event, and NaN where no number would do:
    on a day that was not judged, or whose rise is set aside for who wrote it or where.
    """
    if method.is_best:
        enough = subject.MIN_PEOPLE if is_illness(group.event_type) else series.strong_count[0]
        least = np.maximum(np.floor(series.threshold[0]) + 1, enough)
    else:
        least = _by_the_papers_rule(group, area, series, method)
    needed: NDArray[np.float64] = least - series.count[0]
    needed[needed <= 0] = np.nan
    days = np.array(series.days)
    alarms = (
        Event.objects.alarms()
        .of_keywords()
        .filter(group=group, end__gte=days[0], start__lte=days[-1])
    )
    here = alarms.filter(area=area) | alarms.filter(neighbour_ids__contains=[area.id])
    for alarm in here.only("start", "end", "standing", "set_aside"):
        own = (alarm.start <= days) & (days <= alarm.end)
        if alarm.standing == Event.Standing.EVENT:
            needed[own] = 0
        elif alarm.set_aside not in ("", Event.SetAside.NO_SUBJECT):
            needed[own & (needed != 0)] = np.nan
    return needed


def _by_the_papers_rule(
    group: KeywordGroup, area: Area, series: SeriesDays, method: Method
) -> NDArray[np.float64]:
    """`mu_max` is measured against the whole history."""
    if not (calendar := load_calendars()[0].get(group.source)):
        return np.full(len(series.days), np.nan)
    last = calendar.day(len(calendar.volume) - 1)
    whole = series_days([(group.id, area.id)], calendar.first_day, last)
    least = event_counts(ScoredSeries(calendar, whole.count), method.min_mu_max)
    by_day = dict(zip(whole.days, least, strict=True))
    return np.array([by_day.get(day, np.nan) for day in series.days])
