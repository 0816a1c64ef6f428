"""A detector applied to a long table of counts."""

from collections.abc import Callable

import numpy as np
import polars as pl
from numpy.typing import NDArray

from detection.core import ears


def score_table(
    table: pl.DataFrame, detector: Callable[[NDArray[np.float64]], ears.Scores]
) -> pl.DataFrame:
    """Return `expected`, `threshold`, `score` and `signal` for each row, null without a baseline.

    Rows have `series`, `step` and `count`, in any order. A step that has no row, or a null
    count, was not collected.
    """
    # No baseline reaches across a longer gap, so shortening one changes only the matrix's size.
    gap = pl.col("step").diff().fill_null(0).clip(upper_bound=ears.MAX_BASELINE_AGE_DAYS + 1)
    rows, columns = table.select(
        pl.col("series").rank("dense") - 1, gap.cum_sum().over("series", order_by="step")
    )
    cells = rows.to_numpy(), columns.to_numpy()
    counts = np.full([axis.max(initial=0) + 1 for axis in cells], np.nan)
    counts[cells] = table["count"].to_numpy()
    scores = detector(counts)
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
