"""A file of counts: `series,day,count`, or `series,hour,count`."""

from dataclasses import replace

import polars as pl

from detection.sources.files.input_file import InputFile
from detection.sources.tables import cells, reading
from detection.sources.tables.bad_rows import about, all_good, flag
from detection.sources.tables.columns import Columns
from detection.sources.tables.times import TimeReader

COLUMNS = Columns(
    required=("series", "count"), optional=("day", "hour", "total"), other_names={"day": ("date",)}
)
_NUMBERS = ("count", "total")
_AMBIGUOUS = "could have a thousands separator or three decimals; save it with neither"


def read_counts(file: InputFile) -> pl.DataFrame:
    """Return `series`, `day` or `hour`, `count` (null if not collected), `total` and `step`.

    `step` numbers the days or the hours, so that a missing row shows as a gap.
    """
    rows = reading.read_whole(file, COLUMNS).with_columns(
        cells.known(pl.col(name)).str.replace_all(r"[\s']([0-9]{3})", "$1").alias(name)
        for name in _NUMBERS
    )
    rows = rows.with_columns(pl.col("series").str.normalize("NFC"))
    unit = "hour" if rows["hour"].count() else "day"
    if len(rows) and not rows[unit].count():
        raise file.error("no day or hour column")
    if unit == "hour":
        rows = TimeReader(file, unit).read(rows)
        step = pl.col(unit).dt.epoch("s") // 3600
    else:
        # A day is the date as written, whatever zone follows it.
        rows = rows.with_columns(pl.col(unit).str.replace(r"[T ][0-9]{1,2}:[0-9]{2}.*", ""))
        rows = TimeReader(replace(file, time_zone="UTC"), unit).read(rows)
        rows = rows.with_columns(pl.col(unit).dt.date())
        step = pl.col(unit).dt.epoch("d")
    rows = flag(
        rows.with_columns(step=step.cast(pl.Int64)),
        (pl.col("series").is_null(), "no series"),
        *(check for name in _NUMBERS for check in _number_checks(name)),
        (
            ~pl.struct("series", "step").is_first_distinct(),
            about("series", f"has this {unit} in an earlier row too"),
        ),
    )
    numbers = (cells.number(pl.col(name)).alias(name) for name in _NUMBERS)
    return all_good(file, rows).select("series", unit, *numbers, "step")


def _number_checks(name: str) -> list[tuple[pl.Expr, pl.Expr]]:
    cell, value = pl.col(name), cells.number(pl.col(name))
    is_bad = cell.is_not_null() & (value.is_null() | (value < 0))
    return [
        *((_may_group_thousands(cell, mark), about(name, _AMBIGUOUS)) for mark in ".,"),
        (is_bad, about(name, "is not a number of 0 or more")),
    ]


def _may_group_thousands(count: pl.Expr, mark: str) -> pl.Expr:
    """True of 1.200, unless another count, such as 0.5, shows that the mark is a decimal one."""
    looks_grouped = count.str.contains(rf"^[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}$")
    return looks_grouped & ~(count.str.contains(rf"^[0-9]+[{mark}][0-9]+$") & ~looks_grouped).any()
