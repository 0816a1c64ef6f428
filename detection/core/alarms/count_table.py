"""A detector applied to a long table of counts."""

from datetime import date

import numpy as np
import polars as pl

from detection.core.alarms import ears
from detection.core.calibrated import collection, evidence, flat, hourly, warm_up, weekly
from detection.core.calibrated.collection import Collected
from detection.core.calibrated.holiday import Holidays, Occasion
from detection.core.calibrated.tails import Array

DETECTORS = [*ears.DETECTORS, "calibrated"]
# No baseline reaches across a longer gap, so cutting whole weeks from one changes nothing.
_LONG_GAP_DAYS = 56
_EPOCH = date(1970, 1, 1).toordinal()


def score_table(
    table: pl.DataFrame,
    detector: str,
    false_events_per_month: float,
    holidays: Holidays | None = None,
) -> pl.DataFrame:
    """Return `expected`, `threshold`, `score` and `signal` for each row, null without a baseline.

    Rows have `series`, `step`, `count` and `total`, in any order, and `hour` if steps are hours.
    Other steps are days since 1970, and a row with 7 `days` is for the week that starts then. A
    step that has no row, or a null count, was not collected.
    """
    if "days" not in table.columns or table["days"].n_unique() < 2:
        return _score(table, detector, false_events_per_month, holidays or Holidays())
    parts = table.with_row_index().partition_by("days")
    workload = false_events_per_month / len(parts)
    scored = (score_table(p, detector, workload, holidays).hstack([p["index"]]) for p in parts)
    return pl.concat(scored).sort("index").drop("index")


def why_unscored(table: pl.DataFrame, detector: str) -> str:
    """Say how much history a first score needs, and how much the longest series has."""
    if detector in ears.DETECTORS:
        needs = "8 to 12 counts in a row"
    else:
        needs = f"{warm_up.MIN_DAYS + 1} days, {weekly.MIN_WEEKS + 1} weeks or 3 days of hours"
    longest = table.group_by("series").agg(pl.col("count").count())["count"].to_numpy()
    return (
        f"A first score needs {needs}, with no long gaps, so months cannot be scored. "
        f"The longest series has {longest.max(initial=0):,}."
    )


def _score(table: pl.DataFrame, detector: str, workload: float, holidays: Holidays) -> pl.DataFrame:
    unit = 24 if "hour" in table.columns else 1
    is_weekly = "days" in table.columns and 7 in table["days"]
    steps = table["step"].to_numpy()
    # 1970 began on a Thursday, so weeks from Saturday, Sunday and Monday fall in one column.
    places = steps // 7 - (steps // 7).min() if is_weekly else _columns(steps, unit)
    cells = table["series"].rank("dense").to_numpy() - 1, places
    rows, columns = (int(axis.max(initial=0)) + 1 for axis in cells)
    counts, totals = np.full((2, rows, columns + -columns % unit), np.nan)
    counts[cells], totals[cells] = table["count"].to_numpy(), table["total"].to_numpy()
    if detector in ears.DETECTORS:
        scores = ears.DETECTORS[detector](counts)
    else:
        counts[totals == 0] = np.nan
        if unit == 24:
            scores = _score_hours(counts, totals, workload)
        elif is_weekly:
            scores = _score_weeks(counts, totals, workload)
        else:
            days = zip(np.unique(places).tolist(), np.unique(steps).tolist(), strict=True)
            occasions = {column: holidays.occasion(_EPOCH + step) for column, step in days}
            scores = _score_days(counts, totals, workload, occasions)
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


def _score_weeks(counts: Array, totals: Array, workload: float) -> ears.Scores:
    """A count is expected in proportion to its total or, if it has none, to the last one given."""
    filled = pl.DataFrame(np.where(totals > 0, totals, np.nan).T, orient="row").fill_nan(None)
    given = filled.fill_null(strategy="forward").fill_null(strategy="backward").fill_null(1)
    exposure = given.to_numpy().T
    return weekly.score_weeks(counts, workload, exposure / exposure[:, :1])


def _score_days(
    counts: Array, totals: Array, workload: float, occasions: dict[int, Occasion | None]
) -> ears.Scores:
    sources, rows = _sources(totals)
    each = [collection.collected(total, counts[rows == n]) for n, total in enumerate(sources)]
    return flat.score_days(counts, Collected.stack(each, rows), workload, occasions)


def _score_hours(counts: Array, totals: Array, workload: float) -> ears.Scores:
    sources, rows = _sources(totals)
    each = [hourly.exposure(total, counts[rows == n]) for n, total in enumerate(sources)]
    chance = evidence.daily_chance(workload, len(counts))
    return hourly.score_hours(counts, chance, np.array(each)[rows])


def _sources(totals: Array) -> tuple[Array, Array]:
    """Series with the same totals are groups of one source. Return those, and each series'."""
    _, first, rows = np.unique(np.nan_to_num(totals), True, True, axis=0)
    return totals[first], rows
