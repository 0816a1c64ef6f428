"""A series' signals, joined into alarms."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from detection.core.calibrated.watch import Signal, WatchedDay

# In deviations: a day has risen above the first, and keeps an alarm going above the second.
_RISEN, _GOES_ON = 1.0, 2.0


@dataclass(frozen=True)
class Run:
    """Days are ordinals. `signal` is the strongest, with the neighbours and severity of all."""

    first: int
    last: int
    risen_days: list[int]
    count: float
    expected_count: float
    signal: Signal


def find_runs(days: Mapping[int, WatchedDay], workload: float) -> Iterator[Run]:
    """Yield a run for each stretch of days that signals' windows cover, from its first rise."""
    for signals in _by_series(days).values():
        spans: list[tuple[int, int, list[Signal]]] = []
        for day, signal in signals:
            window = range(day - signal.days + 1, day + 1)
            first = next((d for d in window if _deviate(days, d, signal) > _RISEN), day)
            last, joined = day, [signal]
            while _deviate(days, last + 1, signal) > _GOES_ON:
                last += 1
            while spans and spans[-1][1] >= first - 1:
                start, end, earlier = spans.pop()
                first, last, joined = min(start, first), max(end, last), earlier + joined
            spans.append((first, last, joined))
        for first, last, joined in spans:
            yield _run(days, first, last, _strongest(joined, workload))


def _by_series(days: Mapping[int, WatchedDay]) -> dict[tuple[int, int], list[tuple[int, Signal]]]:
    """A cluster stays with the area that led it the day before, if the two overlap."""
    series = defaultdict(list)
    before: list[Signal] = []
    for day in sorted(days):
        before = [_led_as(s, before if day - 1 in days else []) for s in days[day].signals]
        for signal in before:
            series[signal.group, signal.area].append((day, signal))
    return series


def _led_as(signal: Signal, before: list[Signal]) -> Signal:
    areas = {signal.area, *signal.neighbours}
    for earlier in before if signal.neighbours else ():
        if earlier.group == signal.group and areas & {earlier.area, *earlier.neighbours}:
            return replace(signal, area=earlier.area, neighbours=tuple(areas - {earlier.area}))
    return signal


def _strongest(signals: list[Signal], workload: float) -> Signal:
    """An alarm is set aside only if it would be no event without the days that are."""
    free = [s for s in signals if not s.set_aside and s.false_events_per_month <= workload]
    best = min(free or signals, key=lambda s: (s.false_events_per_month, -s.severity))
    # A weak cluster beside an area's own event does not widen it.
    wide = [s for s in free or signals if s.neighbours]
    return replace(
        best,
        severity=max(s.severity for s in signals),
        neighbours=tuple(sorted({area for s in wide for area in s.neighbours})),
    )


def _run(days: Mapping[int, WatchedDay], first: int, last: int, signal: Signal) -> Run:
    span = [day for day in range(first, last + 1) if day in days]
    risen = [day for day in span if _deviate(days, day, signal) > _RISEN]
    areas = [signal.area, *signal.neighbours]
    figures = [days[day].figures[:2, signal.group, areas] for day in span]
    count, expected = np.nansum(figures, axis=(0, 2))
    return Run(first, last, risen or [last], float(count), float(expected), signal)


def _deviate(days: Mapping[int, WatchedDay], day: int, signal: Signal) -> float:
    """sum(z) / sqrt(areas), by Stouffer's method: how far that day rose in the signal's areas."""
    if day not in days:
        return 0
    each = days[day].figures[4, signal.group, [signal.area, *signal.neighbours]]
    return float(np.nansum(each) / np.sqrt(len(each)))
