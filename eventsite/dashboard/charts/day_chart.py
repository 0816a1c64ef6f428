"""The geometry of a chart of daily counts, for a template to draw as SVG."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from django.conf import settings
from numpy.typing import NDArray

from detection.models import Area, Day, Event
from detection.pipelines.alarms.series_days import SeriesDays, series_days

DAYS_BEFORE = 28
DAYS_AFTER = 7
WIDTH, HEIGHT = 720, 200


@dataclass(frozen=True)
class Bar:
    day: date
    coverage: str
    count: int | None  # None if the day was not collected.
    expected: float | None
    threshold: float | None
    in_alarm: bool
    x: float
    width: float
    y: float
    height: float


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    expected_path: str
    threshold_path: str
    gridlines: list[tuple[int, float]]  # Count and y.
    is_of_texts: bool = False  # An outbreak's, which counts every post and article.

    @property
    def is_in_voices(self) -> bool:
        return bool(settings.METHOD.is_best) and not self.is_of_texts

    @property
    def last_day(self) -> date:
        return self.bars[-1].day

    @property
    def dated_bars(self) -> list[Bar]:
        return self.bars[:: 7 * math.ceil(len(self.bars) / 49)]

    @property
    def coverages(self) -> set[str]:
        return {bar.coverage for bar in self.bars}


def collected_within(first: date, last: date) -> tuple[date, date] | None:
    """Return the span without any days before collection began or after it ended."""
    days = Day.objects.order_by("day").values_list("day", flat=True)
    first, last = max(first, days.first() or date.max), min(last, days.last() or date.min)
    return (first, last) if first <= last else None


def event_chart(event: Event) -> Chart | None:
    if event.is_official or event.is_outbreak:
        return None
    # Counts are kept for the groups and areas in use; a withdrawn event's may be neither.
    if not (event.group and event.group.is_watched and Area.objects.current().contains(event.area)):
        return None
    around = event.start - timedelta(DAYS_BEFORE), event.end + timedelta(DAYS_AFTER)
    if not (days := collected_within(*around)):
        return None
    areas = [event.area_id, *event.neighbour_ids]
    return count_chart(series_days([(event.group.id, area) for area in areas], *days), [event])


def count_chart(series: SeriesDays, alarms: list[Event]) -> Chart:
    """Chart the series' sum. Several areas together have no one threshold."""
    counts, expected = series.count.sum(axis=0), series.expected.sum(axis=0)
    unknown = np.full(len(series.days), np.nan)
    threshold = series.threshold[0] if len(series.count) == 1 else unknown
    typical_threshold = np.nanmedian(threshold) if np.isfinite(threshold).any() else 0
    highest = float(np.nanmax([*counts, typical_threshold, 4]))
    step = round_step(highest / 4)
    top = step * math.ceil(highest / step)
    slot = WIDTH / len(counts)

    def y(value: float) -> float:
        return round(HEIGHT * (1 - min(float(value), 2 * top) / top), 1)

    def steps(values: NDArray[np.float64]) -> str:
        """Return a path that is level across each day, and lifts the pen where one is unknown."""
        moves = (
            f"{'L' if i and not np.isnan(values[i - 1]) else 'M'}{i * slot:.1f},{y(v)}h{slot:.1f}"
            for i, v in enumerate(values)
            if not np.isnan(v)
        )
        return "".join(moves)

    bars = []
    for i, (day, count) in enumerate(zip(series.days, counts, strict=True)):
        level = y(top if np.isnan(count) else count)
        bars.append(
            Bar(
                day,
                series.coverage[i],
                count=int(count) if np.isfinite(count) else None,
                expected=float(expected[i]) if np.isfinite(expected[i]) else None,
                threshold=float(threshold[i]) if np.isfinite(threshold[i]) else None,
                in_alarm=any(alarm.start <= day <= alarm.end for alarm in alarms),
                x=round((i + 0.1) * slot, 1),
                width=round(0.8 * slot, 1),
                y=level,
                height=round(HEIGHT - level, 1),
            )
        )
    gridlines = [(count, y(count)) for count in range(0, top + 1, step)]
    return Chart(bars, steps(expected), steps(threshold), gridlines)


def round_step(at_least: float) -> int:
    power = 10 ** math.floor(math.log10(at_least))
    return next(int(power * size) for size in (1, 2, 5, 10) if power * size >= at_least)
