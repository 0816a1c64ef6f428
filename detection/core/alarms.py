"""Signals joined into alarms, and the rule that makes an alarm an event."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np

from detection.core import ears, severity
from detection.core.method import Method
from detection.core.series import ScoredSeries


@dataclass(frozen=True)
class Alarm:
    start: date
    end: date
    risen_days: list[date]
    expected_count: float
    c2: float
    c3: float | None
    mu_max: float


def find_alarms(
    series: ScoredSeries, method: Method, *, ending_from: date = date.min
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
        if not len(risen):
            continue
        last = risen[-1] if method.trims_quiet_days else stop - 1
        if calendar.day(last) < ending_from:
            continue
        days = np.s_[row, first : last + 1]
        c3 = np.fmax.reduce(series.c3.score[days])
        mu_max = severity.mu_max(
            series.normalised[days],
            series.normalised[row, :first],
            min_mad=calendar.floors[first : last + 1],
        )
        alarm = Alarm(
            start=calendar.day(first),
            end=calendar.day(last),
            risen_days=[calendar.day(column) for column in risen],
            expected_count=_tidy(series.expected_posts[days].sum()),
            c2=_tidy(series.c2.score[days].max()),
            c3=None if np.isnan(c3) else _tidy(c3),
            mu_max=_tidy(mu_max),
        )
        yield int(row), alarm


def is_event(mu_max: float, posts_per_author: float | None, method: Method) -> bool:
    """The paper's rule. An unknown tweet-user ratio does not fail it."""
    is_spam = posts_per_author is not None and posts_per_author > method.max_posts_per_author
    return mu_max >= method.min_mu_max and not is_spam


def _tidy(figure: float) -> float:
    """Round off floating-point noise, which must not tip a figure across a threshold."""
    return round(float(figure), 6)
