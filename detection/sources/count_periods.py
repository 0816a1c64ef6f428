"""The hour, day or week that a count is for.

An ISO week starts on Monday, and an MMWR week (the CDC's epidemiological week) on Sunday. Week 1 of
either is the one that holds 4 January.
"""

from dataclasses import replace
from typing import Literal

import polars as pl

from detection.sources.files.input_file import InputFile
from detection.sources.tables.bad_rows import about, flag
from detection.sources.tables.columns import fold
from detection.sources.tables.times import TimeReader

Weeks = Literal["iso", "mmwr"]

_WEEK_ENDS = ("week_ending", "week_end", "week_ending_date", "week_end_date", "week_ended")
_WEEK_STARTS = (
    "week_start",
    "week_starting",
    "week_beginning",
    "week_commencing",
    "week_start_date",
)
_DATES = ("date", "data", "datum", "fecha", "jour", "report_date", "time_value", "period")
_MMWR_WEEKS = ("mmwr_week", "epiweek")
_WEEKS = ("iso_week", "year_week", "week_number", *_MMWR_WEEKS, "semaine", "semana", "woche")
HEADINGS: dict[str, tuple[str, ...]] = {
    "day": (*_DATES, *_WEEK_STARTS, *_WEEK_ENDS, "week", *_WEEKS, "hour"),
    "week": _WEEKS,
    "year": ("mmwr_year", "iso_year", "epiyear"),
}
_WEEK = r"(?i)^([12][0-9]{3})[-_ /]?[WS]?([0-9]{1,2})$"


def is_heading(heading: str) -> bool:
    return _is_among(heading, (*HEADINGS["day"], *HEADINGS["year"]))


def unit_of(rows: pl.DataFrame) -> str:
    """Return the name of the column that `read` left: `hour`, `week` or `day`."""
    return next(unit for unit in ("hour", "week", "day") if unit in rows.columns)


def read(
    file: InputFile, rows: pl.DataFrame, headings: dict[str, str], weeks: Weeks | None
) -> pl.DataFrame:
    """Leave one of `hour`, `week` and `day`, as the file has it, and add `step` and `days`.

    `step` numbers hours, or else each period's first day, from 1970. `days` is 7 for what is
    plainly a week, and else null. `headings` are the file's for our columns.
    """
    heading = headings.get("day", "day")
    unknown = pl.lit(None, pl.Int64)
    if rows["hour"].count():
        rows = TimeReader(file, "hour").read(rows.drop("day", "week"))
        return rows.with_columns(step=pl.col("hour").dt.epoch("s") // 3600, days=unknown)
    cell, is_of_weeks = pl.col("day"), _is_among(heading, ("week", *_WEEKS))
    is_number = cell.str.contains(r"^[0-9]{1,2}$") & pl.col("year").is_not_null() & is_of_weeks
    rows = rows.drop("hour", "week").with_columns(
        day=pl.when(is_number).then(pl.format("{}-W{}", "year", cell)).otherwise(cell)
    )
    if rows["day"].str.contains(_WEEK if is_of_weeks else r"(?i)^[0-9]{4}[-_ ]?W[0-9]+$").any():
        named = any(_is_among(each, (*_MMWR_WEEKS, "mmwr_year")) for each in headings.values())
        return _read_weeks(rows.rename({"day": "week"}), weeks or ("mmwr" if named else "iso"))
    # A day is the date as written, whatever zone follows it.
    rows = rows.with_columns(cell.str.replace(r"[T ][0-9]{1,2}:[0-9]{2}.*", ""))
    rows = TimeReader(replace(file, time_zone="UTC"), "day").read(rows)
    is_end = _is_among(heading, _WEEK_ENDS)
    return rows.with_columns(
        cell.dt.date(),
        step=cell.dt.epoch("d").cast(pl.Int64) - 6 * is_end,
        days=7 if is_end or is_of_weeks or _is_among(heading, _WEEK_STARTS) else unknown,
    )


def is_weekly(steps: pl.Expr) -> pl.Expr:
    """Whether there are three or more dates, and all fall on one weekday."""
    return ((steps % 7).n_unique() == 1) & (steps.len() > 2)


def with_lengths(rows: pl.DataFrame) -> pl.DataFrame:
    """Fill in `days`: 7 in a weekly series, else 1."""
    days = (
        pl.when(is_weekly(pl.col("step")).over("series") & (unit_of(rows) != "hour"))
        .then(7)
        .otherwise(1)
    )
    return rows.with_columns(pl.col("days").fill_null(days).cast(pl.Int64))


def _read_weeks(rows: pl.DataFrame, weeks: Weeks) -> pl.DataFrame:
    year, number = (pl.col("week").str.extract(_WEEK, part).cast(pl.Int64) for part in (1, 2))

    def first_day(of_year: pl.Expr) -> pl.Expr:
        fourth = pl.date(of_year, 1, 4)
        since_start = (fourth.dt.weekday() - (weeks == "iso")) % 7
        return fourth.dt.epoch("d").cast(pl.Int64) - since_start

    rows = rows.with_columns(step=first_day(year) + 7 * (number - 1), days=7)
    other = "mmwr" if weeks == "iso" else "iso"
    rows = flag(
        rows,
        (pl.col("week").is_null(), "no week"),
        (
            ~number.is_between(1, 53).fill_null(False),
            about("week", "is not a week, such as 2024-W01"),
        ),
        (
            pl.col("step") >= first_day(year + 1),
            about("week", f"is no {weeks.upper()} week; try --weeks {other}"),
        ),
    )
    return rows.with_columns(week=pl.format("{}-W{}", year, number.cast(pl.String).str.zfill(2)))


def _is_among(heading: str, names: tuple[str, ...]) -> bool:
    return fold(heading) in map(fold, names)
