"""A detector applied to a long table of counts."""

import numpy as np
import polars as pl

from detection.core import ears
from detection.core.calibrated import collection, flat
from detection.core.calibrated.collection import Collected
from detection.core.calibrated.tails import Array

DETECTORS = [*ears.DETECTORS, "calibrated"]
# No baseline reaches across a longer gap, so cutting whole weeks from one changes nothing.
_LONG_GAP_DAYS = 56


def score_table(table: pl.DataFrame, detector: str, false_events_per_month: float) -> pl.DataFrame:
    """Return `expected`, `threshold`, `score` and `signal` for each row, null without a baseline.

    Rows have `series`, `step`, `count` and `total`, in any order. A step that has no row, or a
    null count, was not collected.
    """
    steps, columns = np.unique(table["step"].to_numpy(), return_inverse=True)
    gaps = np.diff(steps, prepend=steps[:1])
    gaps = np.minimum(gaps, _LONG_GAP_DAYS + gaps % 7)
    cells = table["series"].rank("dense").to_numpy() - 1, gaps.cumsum()[columns]
    counts, totals = np.full([2, *(axis.max(initial=0) + 1 for axis in cells)], np.nan)
    counts[cells], totals[cells] = table["count"].to_numpy(), table["total"].to_numpy()
    if detector in ears.DETECTORS:
        scores = ears.DETECTORS[detector](counts)
    else:
        counts[totals == 0] = np.nan
        scores = flat.score_days(counts, _collected(counts, totals), false_events_per_month)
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


def _collected(counts: Array, totals: Array) -> Collected:
    """Series with the same totals are groups of one source."""
    rows = np.unique(np.nan_to_num(totals), axis=0, return_inverse=True)[1]
    each = [
        collection.collected(totals[rows == n][0], counts[rows == n]) for n in range(rows.max() + 1)
    ]
    return Collected.stack(each, rows)
