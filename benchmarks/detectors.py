"""The count detectors on 2,145 series of 243 days, beside R's `surveillance::earsC`."""

import shutil
import subprocess
import time
from datetime import date

import numpy as np
import polars as pl

from benchmarks import report
from benchmarks.home import Home
from detection.core.count_table import score_table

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

    for detectors in (("c2", "c3"), ("calibrated",)):
        started = time.perf_counter()
        for detector in detectors:
            score_table(table, detector, false_events_per_month=1)
        line(" and ".join(detectors), time.perf_counter() - started)
    for detector in ("c3", "calibrated"):
        seconds = home.run("score_counts", path, "--detector", detector).seconds
        line(f"score_counts --detector {detector}", seconds)


def _r_seconds(path: str) -> float | None:
    """Neither side's time includes its start-up or reading the file."""
    if not shutil.which("Rscript"):
        return None
    done = subprocess.run(["Rscript", "-e", _R % DAYS, path], capture_output=True, text=True)
    return None if done.returncode else float(done.stdout)
