"""A scored series' signals and waves, as the stretches that become events."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl

from detection.core.official.waves import Kind, Wave, find_waves

# A wave is news however well it was foreseen, and more so if it is not the usual one.
_LEAST_SEVERITY = {Kind.RISE: 0, Kind.SEASON: 3}
_LEAST_SEVERITY_IF_UNUSUAL = 5
_SLOW_WEEKS = 4


@dataclass(frozen=True)
class Rise:
    start: date
    end: date
    kind: Kind
    severity: float
    count: float
    expected: float
    peak_day: date  # The first of the highest period.
    peak_count: float
    stage: str  # Of a wave: "rising", "declining" or "over".


def find_rises(scored: pl.DataFrame, days: int) -> list[Rise]:
    """Return each wave, and each run of signals. A weekly series' wave takes in its signals.

    Rows are periods of so many `days`, in order, with `day`, `count`, `expected`, `score` and
    `signal`. A daily series keeps its signals, since a sharp rise in a usual winter is still news.
    """
    waves = list(_waves(scored, days))
    signals = scored.filter(pl.col("signal") == 1)
    for wave in waves if days > 1 else ():
        signals = signals.filter(~pl.col("day").is_between(wave.start, wave.end))
    is_new = pl.col("day").diff().dt.total_days().fill_null(0) > days
    runs = signals.with_columns(run=is_new.cum_sum()).partition_by("run")
    return sorted([*waves, *(_rise(run, days, Kind.RISE) for run in runs)], key=lambda r: r.start)


def _waves(scored: pl.DataFrame, days: int) -> Iterator[Rise]:
    """A daily series is summed from Monday to Sunday. A week counts if at most one day is a gap."""
    first = scored["day"][0]
    first -= timedelta(first.weekday() if days == 1 else 0)
    scored = scored.with_columns(week=(pl.col("day") - first).dt.total_days() // 7)
    count = pl.col("count")
    sums = scored.group_by("week").agg(pl.when(count.count() * days >= 6).then(count.mean()))
    sums = sums.drop_nulls()
    weeks = np.full(sums["week"].to_numpy().max(initial=0) + 1, np.nan)
    weeks[sums["week"].to_numpy()] = sums["count"].to_numpy() * 7 / days
    for wave in find_waves(weeks):
        rows = scored.filter(pl.col("week").is_between(wave.first, wave.last))
        is_slow = wave.last - wave.first + 1 >= _SLOW_WEEKS
        # A season is announced at once. One that came to nothing is taken back.
        if is_slow or not (wave.is_over or wave.kind == Kind.EPIDEMIC):
            yield _rise(rows, days, wave.kind, _stage(wave, weeks))


def _stage(wave: Wave, weeks: np.ndarray) -> str:
    """It is declining once two weeks have been under its peak: the latest may be incomplete."""
    if wave.is_over:
        return "over"
    return (
        "declining" if len(weeks) - wave.first - np.nanargmax(weeks[wave.first :]) > 2 else "rising"
    )


def _rise(rows: pl.DataFrame, days: int, kind: Kind, stage: str = "") -> Rise:
    rows = rows.drop_nulls("count")
    peak = rows.row(rows["count"].arg_max() or 0, named=True)
    least = _LEAST_SEVERITY.get(kind, _LEAST_SEVERITY_IF_UNUSUAL)
    return Rise(
        start=rows["day"][0],
        end=rows["day"][-1] + timedelta(days - 1),
        kind=kind,
        severity=round(float(rows["score"].drop_nulls().to_numpy().max(initial=least)), 2),
        count=round(float(rows["count"].sum()), 2),
        expected=round(float(rows["expected"].sum()), 1),
        peak_day=peak["day"],
        peak_count=peak["count"],
        stage=stage,
    )
