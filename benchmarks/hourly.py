"""Hourly scoring against labelled anomalies, in a CSV of `series,hour,count,anomaly`.

python -m benchmarks.hourly FILE
"""

import sys

import polars as pl

from detection.core.alarms.count_table import score_table
from detection.core.method import Method

NEAR_HOURS = 2


def main(path: str) -> None:
    rows = pl.read_csv(path, try_parse_dates=True).sort("series", "hour")
    rows = rows.with_columns(step=pl.col("hour").dt.epoch("s") // 3600, total=float("nan"))
    scores = score_table(rows, "calibrated", Method().false_events_per_month)

    def near(name: str) -> pl.Expr:
        most = pl.col(name).rolling_max(2 * NEAR_HOURS + 1, center=True, min_samples=1)
        return most.over("series") > 0

    rows = rows.with_columns(scores["signal"].fill_null(0).cast(pl.Int64)).with_columns(
        is_found=(pl.col("anomaly") > 0) & near("signal"),
        is_other=(pl.col("signal") > 0) & ~near("anomaly"),
    )
    other_days = pl.col("hour").dt.date().filter("is_other").n_unique()
    weekly = rows.group_by("series").agg(days=other_days / (pl.len() / 168))["days"].to_numpy()
    print(f"{rows['is_found'].sum()} of {rows['anomaly'].sum()} anomalies found")
    print(f"Days a week with another signal: mean {weekly.mean():.2f}, highest {weekly.max():.2f}")


if __name__ == "__main__":
    main(sys.argv[1])
