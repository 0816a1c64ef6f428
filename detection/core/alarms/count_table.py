"""A detector applied to a long table of counts."""

import numpy as np
import polars as pl

from detection.core.alarms import ears
from detection.core.calibrated import collection, evidence, flat, hourly
from detection.core.calibrated.collection import Collected
from detection.core.calibrated.tails import Array

DETECTORS = [*ears.DETECTORS, "calibrated"]
# No baseline reaches across a longer gap, so cutting whole weeks from one changes nothing.
_LONG_GAP_DAYS = 56


def score_table(table: pl.DataFrame, detector: str, false_events_per_month: float) -> pl.DataFrame:
    """Return `expected`, `threshold`, `score` and `signal` for each row, null without a baseline.

    Rows have `series`, `step`, `count` and `total`, in any order, and `hour` if steps are
    hours. A step that has no row, or a null count, was not collected.
    """
    unit = 24 if "hour" in table.columns else 1
    cells = table["series"].rank("dense").to_numpy() - 1, _columns(table["step"].to_numpy(), unit)
    rows, columns = (int(axis.max(initial=0)) + 1 for axis in cells)
    counts, totals = np.full((2, rows, columns + -columns % unit), np.nan)
    counts[cells], totals[cells] = table["count"].to_numpy(), table["total"].to_numpy()
    if detector in ears.DETECTORS:
        scores = ears.DETECTORS[detector](counts)
    else:
        counts[totals == 0] = np.nan
        calibrated = _score_hours if unit == 24 else _score_days
        scores = calibrated(counts, totals, false_events_per_month)
    figures = {name: getattr(scores, name)[cells] for name in ("expected", "threshold", "score")}
    return (
        pl.DataFrame(figures)
        .fill_nan(None)
        .with_columns(
            signal=pl.when(pl.col("score").is_not_null())
            .then(pl.Series(scores.signal[cells]))
            .cast(pl.Int8)
        )
    )


def _columns(steps: Array, steps_in_day: int) -> Array:
    """Number the steps from the first one's day, with long gaps shortened."""
    known, positions = np.unique(steps, return_inverse=True)
    gaps = np.diff(known, prepend=known[:1] - known[:1] % steps_in_day)
    gaps = np.minimum(gaps, _LONG_GAP_DAYS * steps_in_day + gaps % (7 * steps_in_day))
    columns: Array = gaps.cumsum()[positions]
    return columns


def _score_days(counts: Array, totals: Array, workload: float) -> ears.Scores:
    sources, rows = _sources(totals)
    each = [collection.collected(total, counts[rows == n]) for n, total in enumerate(sources)]
    return flat.score_days(counts, Collected.stack(each, rows), workload)


def _score_hours(counts: Array, totals: Array, workload: float) -> ears.Scores:
    sources, rows = _sources(totals)
    each = [hourly.exposure(total, counts[rows == n]) for n, total in enumerate(sources)]
    chance = evidence.daily_chance(workload, len(counts))
    return hourly.score_hours(counts, chance, np.array(each)[rows])


def _sources(totals: Array) -> tuple[Array, Array]:
    """Series with the same totals are groups of one source. Return those, and each series'."""
    _, first, rows = np.unique(np.nan_to_num(totals), True, True, axis=0)
    return totals[first], rows
