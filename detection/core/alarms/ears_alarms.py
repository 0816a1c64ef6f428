"""EARS's signals joined into alarms, and the rule that makes an alarm an event."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np
from numpy.typing import NDArray

from detection.core.alarms import ears, severity
from detection.core.alarms.series import ScoredSeries
from detection.core.method import Method


@dataclass(frozen=True)
class Alarm:
    start: date
    end: date
    risen_days: list[date]
    expected_count: float
    c2: float | None
    c3: float | None
    mu_max: float | None


def find_alarms(
    series: ScoredSeries, *, ending_from: date = date.min
) -> Iterator[tuple[int, Alarm]]:
    """Yield a series' row and an alarm for each run of days on which C2 or C3 signals.

    A risen day is one that adds to C3 (z > 1). A run without any is only C3's echo of a spike
    on the far side of a gap, and is no alarm.
    """
    calendar = series.calendar
    signal = np.pad(series.c2.signal | series.c3.signal, ((0, 0), (1, 1)))
    rows, edges = np.nonzero(signal[:, 1:] != signal[:, :-1])
    for row, first, stop in zip(rows[::2], edges[::2], edges[1::2], strict=True):
        risen = first + np.flatnonzero(series.c2.score[row, first:stop] > ears.C3_SLACK)
        start, end = calendar.day(first), calendar.day(stop - 1)
        if len(risen) and end >= ending_from:
            risen_days = [calendar.day(column) for column in risen]
            expected = tidy(series.expected_posts[row, first:stop].sum())
            figures = ears_figures(series, row, start, end)
            yield int(row), Alarm(start, end, risen_days, expected, **figures)


def ears_figures(series: ScoredSeries, row: int, start: date, end: date) -> dict[str, float | None]:
    """Return the highest `c2`, `c3` and `mu_max` of these days, or None without a baseline."""
    days = slice(series.calendar.column(start), series.calendar.column(end) + 1)
    counts = series.normalised[row]
    highest = {
        "c2": np.fmax.reduce(series.c2.score[row, days]),
        "c3": np.fmax.reduce(series.c3.score[row, days]),
        "mu_max": severity.mu_max(
            counts[days], counts[: days.start], min_mad=series.calendar.floors[days]
        ),
    }
    return {name: None if np.isnan(figure) else tidy(figure) for name, figure in highest.items()}


def is_event(mu_max: float, posts_per_author: float | None, method: Method) -> bool:
    """The paper's rule. An unknown tweet-user ratio does not fail it."""
    is_spam = posts_per_author is not None and posts_per_author > method.max_posts_per_author
    return mu_max >= method.min_mu_max and not is_spam


def event_counts(series: ScoredSeries, min_mu_max: float) -> NDArray[np.float64]:
    """Return, for each day of one series, the least count that both signals and has this `mu_max`.

    A day that follows a signal would join its alarm, and is measured against the days before that.
    """
    calendar, signal = series.calendar, (series.c2.signal | series.c3.signal)[0]
    least: NDArray[np.float64] = np.floor(series.threshold_posts[0]) + 1
    start = 0
    for column in range(len(least)):
        start = start if column and signal[column - 1] else column
        median, mad = severity.median_and_mad(series.normalised[0, :start])
        count = median + min_mu_max * np.maximum(mad, calendar.floors[column])
        least[column] = np.maximum(least[column], np.ceil(tidy(count * calendar.factors[column])))
    return least


def tidy(figure: float) -> float:
    """Round off floating-point noise, which must not tip a figure across a threshold."""
    return round(float(figure), 6)
