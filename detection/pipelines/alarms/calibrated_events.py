"""The calibrated detector's alarms as events, with EARS's figures."""

from datetime import date
from itertools import groupby

import numpy as np
from django.db.models import Min

from detection.core.alarms.ears_alarms import ears_figures, tidy
from detection.core.alarms.series import ScoredSeries
from detection.core.calibrated import evidence
from detection.core.calibrated.runs import Run, find_runs
from detection.core.method import Method
from detection.models import Event
from detection.pipelines.alarms import calibrated_run, set_asides
from detection.pipelines.alarms.today import Today, burst_rates
from detection.pipelines.alarms.watched import Watched
from detection.pipelines.events.posts import add_tallies

# A changed day's longest window can reach an alarm that ended this long before.
REACH_BACK_DAYS = evidence.LONGEST_DAYS + 1


def find_events(
    watched: Watched, method: Method, ending_from: date, today: Today | None
) -> list[Event]:
    """Store the scores from that day on, and return the alarms as unsaved events."""
    open_alarms = Event.objects.alarms().of_keywords().filter(end__gte=ending_from)
    earliest = open_alarms.aggregate(day=Min("start", default=ending_from))["day"]
    workload = method.false_events_per_month
    days = calibrated_run.score_days(watched, workload, min(earliest, ending_from), today)
    runs = [run for run in find_runs(days, workload) if run.last >= ending_from.toordinal()]
    runs.sort(key=lambda run: (run.signal.group, run.signal.area, run.first))
    events = []
    for group, each in groupby(runs, lambda run: run.signal.group):
        events += _events(watched, group, list(each))
    rising = [event for event in events if today and event.end == today.day]
    for event, rate in zip(rising, burst_rates(watched, rising, workload), strict=True):
        event.false_events_per_month = min(event.false_events_per_month or 0, rate)
    set_asides.decide(events, workload, ending_from, watched.source)
    return events


def _events(watched: Watched, group: int, runs: list[Run]) -> list[Event]:
    areas = sorted({area for run in runs for area in (run.signal.area, *run.signal.neighbours)})
    counts = watched.ears(group, areas).counts
    members = [[areas.index(n) for n in (run.signal.area, *run.signal.neighbours)] for run in runs]
    series = ScoredSeries(
        watched.calendar, np.array([counts[rows].sum(axis=0) for rows in members])
    )
    events = []
    for row, run in enumerate(runs):
        signal, start, end = run.signal, date.fromordinal(run.first), date.fromordinal(run.last)
        events.append(
            Event(
                group=watched.groups[group],
                area=watched.areas[signal.area],
                neighbour_ids=[watched.area_ids[area] for area in signal.neighbours],
                start=start,
                end=end,
                risen_days=[date.fromordinal(day) for day in run.risen_days],
                voice_count=round(run.count),
                expected_count=tidy(run.expected_count),
                severity=tidy(signal.severity),
                probability=float(f"{signal.probability:.6g}"),
                false_events_per_month=float(f"{signal.false_events_per_month:.6g}"),
                set_aside=signal.set_aside,
                **ears_figures(series, row, start, end),
            )
        )
    add_tallies(watched.group_ids[group], events)
    return events
