"""A table of judged alarms: `mu_max,verified`."""

import polars as pl

from detection.sources.files.input_file import InputFile
from detection.sources.tables import cells, reading
from detection.sources.tables.bad_rows import about, all_good, flag
from detection.sources.tables.columns import Columns

COLUMNS = Columns(required=("mu_max", "verified"))


def read_verdicts(file: InputFile) -> pl.DataFrame:
    mu_max, verified = cells.number(pl.col("mu_max")), cells.truth(pl.col("verified"))
    rows = flag(
        reading.read_whole(file, COLUMNS),
        (pl.col("mu_max").is_null(), "no mu_max"),
        (mu_max.is_null(), about("mu_max", "is not a number")),
        (verified.is_null(), "verified is not 0 or 1"),
    )
    return all_good(file, rows).select(mu_max=mu_max, verified=verified)
