"""A table of judged alarms: `mu_max,verified`."""

import polars as pl

from detection.sources import cells, tables
from detection.sources.columns import Columns
from detection.sources.files import InputFile
from detection.sources.problems import about, all_good, flag

COLUMNS = Columns(required=("mu_max", "verified"))


def read_verdicts(file: InputFile) -> pl.DataFrame:
    mu_max, verified = cells.number(pl.col("mu_max")), cells.truth(pl.col("verified"))
    rows = flag(
        tables.read_whole(file, COLUMNS),
        (pl.col("mu_max").is_null(), "no mu_max"),
        (mu_max.is_null(), about("mu_max", "is not a number")),
        (verified.is_null(), "verified is not 0 or 1"),
    )
    return all_good(file, rows).select(mu_max=mu_max, verified=verified)
