"""The count detectors on 2,145 series of 243 days, beside R's `surveillance::earsC`."""

import shutil
import subprocess
from datetime import date
from functools import partial
from timeit import repeat

import numpy as np
import polars as pl

from benchmarks import report
from benchmarks.home import Home
from detection.core.alarms import ears
from detection.core.alarms.count_table import score_table

SERIES, DAYS = 2_145, 243
_R = """
suppressMessages(library(surveillance))
counts <- matrix(read.csv(commandArgs(TRUE)[1])$count, nrow = %d)
cat(system.time(for (series in seq_len(ncol(counts))) for (method in c("C2", "C3"))
  earsC(sts(counts[, series]), list(method = method, minSigma = 1)))[["elapsed"]])
"""


def counts(series: int, seed: int) -> pl.DataFrame:
    """Overdispersed series, from a post a fortnight to hundreds a day."""
    rng = np.random.default_rng(seed)
    means = np.repeat(10 ** rng.uniform(-1.2, 2.5, series), DAYS)
    steps = np.tile(np.arange(DAYS), series) + (date(2026, 1, 1) - date(1970, 1, 1)).days
    table = pl.DataFrame({"series": np.repeat(np.arange(series), DAYS), "step": steps})
    drawn = rng.negative_binomial(20, 20 / (20 + means))
    return table.with_columns(
        day=pl.col("step").cast(pl.Date), count=drawn, total=pl.lit(None, pl.Float64)
    )


def measure(home: Home, series: int, seed: int) -> None:
    table, path = counts(series, seed), home.folder / "counts.csv"
    table.select("series", "day", "count").write_csv(path)
    baseline = _r_seconds(str(path))
    report.line("R: earsC, C2 and C3", f"{baseline:.1f} s" if baseline else "not installed")

    def line(name: str, seconds: float) -> None:
        ratio = f"{baseline / seconds:,.0f} x R" if baseline else ""
        report.line(name, f"{seconds:.3f} s", "", "", ratio)

    matrix = table["count"].to_numpy().reshape(series, DAYS).astype(float)
    line("C2 and C3", min(repeat(lambda: ears.c3_from(ears.c2(matrix)), number=1, repeat=3)))
    calibrated = partial(score_table, table, "calibrated", false_events_per_month=1)
    line("The calibrated detector", min(repeat(calibrated, number=1, repeat=3)))
    for detector in ("c3", "calibrated"):
        seconds = home.run("score_counts", path, "--detector", detector).seconds
        line(f"score_counts --detector {detector}", seconds)


def _r_seconds(path: str) -> float | None:
    """Neither side's time includes its start-up or reading the file."""
    if not shutil.which("Rscript"):
        return None
    done = subprocess.run(["Rscript", "-e", _R % DAYS, path], capture_output=True, text=True)
    return None if done.returncode else float(done.stdout)
