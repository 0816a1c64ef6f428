"""The geometry of an event's chart of daily counts, for a template to draw as SVG."""

import math
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
from numpy.typing import NDArray

from detection.core.series import ScoredSeries

DAYS_BEFORE = 28
DAYS_AFTER = 7
WIDTH, HEIGHT = 720, 200


@dataclass(frozen=True)
class Bar:
    day: date
    count: int | None  # None if the day was not collected.
    expected: float | None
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
    dated_bars: list[Bar]


def count_chart(series: ScoredSeries, start: date, end: date) -> Chart:
    """Chart the first series around an alarm, against its expected level and C2's threshold."""
    calendar = series.calendar
    first = max(calendar.column(start - timedelta(DAYS_BEFORE)), 0)
    shown = np.s_[0, first : max(calendar.column(end + timedelta(DAYS_AFTER)) + 1, 0)]
    counts, expected = series.counts[shown], series.expected_posts[shown]
    threshold = series.threshold_posts[shown]
    highest = float(np.nanmax([*counts, 4]))
    step = _round_step(highest / 4)
    top = step * math.ceil(highest / step)
    slot = WIDTH / max(len(counts), 1)

    def y(value: float) -> float:
        return round(HEIGHT * (1 - value / top), 1)

    def steps(values: NDArray[np.float64]) -> str:
        """Return a path that is level across each day, and lifts the pen where one is unknown."""
        moves = (
            f"{'L' if i and not np.isnan(values[i - 1]) else 'M'}{i * slot:.1f},{y(v)}h{slot:.1f}"
            for i, v in enumerate(values)
            if not np.isnan(v)
        )
        return "".join(moves)

    bars = []
    for i, count in enumerate(counts):
        day, level = calendar.day(first + i), y(top if np.isnan(count) else count)
        bars.append(
            Bar(
                day,
                count=None if np.isnan(count) else int(count),
                expected=None if np.isnan(expected[i]) else float(expected[i]),
                in_alarm=start <= day <= end,
                x=round((i + 0.1) * slot, 1),
                width=round(0.8 * slot, 1),
                y=level,
                height=round(HEIGHT - level, 1),
            )
        )
    gridlines = [(count, y(count)) for count in range(0, top + 1, step)]
    dated = bars[:: 7 * math.ceil(max(len(bars), 1) / 56)]
    return Chart(bars, steps(expected), steps(threshold), gridlines, dated)


def _round_step(at_least: float) -> int:
    power = 10 ** math.floor(math.log10(at_least))
    return next(int(power * size) for size in (1, 2, 5, 10) if power * size >= at_least)
