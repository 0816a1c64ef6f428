"""A file of known events: `day,headline`."""

from dataclasses import replace

import polars as pl

from detection.sources.files.input_file import InputFile
from detection.sources.tables import reading
from detection.sources.tables.bad_rows import about, all_good, flag
from detection.sources.tables.columns import Columns
from detection.sources.tables.times import TimeReader

COLUMNS = Columns(required=("day", "headline"), other_names={"day": ("date",)})


def read_known_events(file: InputFile) -> pl.DataFrame:
    """Return `day` and `headline`: a pattern for a right headline, or null if there is none."""
    rows = TimeReader(replace(file, time_zone="UTC"), "day").read(reading.read_whole(file, COLUMNS))
    broken = [pattern for pattern in rows["headline"].drop_nulls() if not _is_pattern(pattern)]
    is_broken = pl.col("headline").is_in(pl.Series(broken, dtype=pl.String).implode())
    rows = all_good(file, flag(rows, (is_broken, about("headline", "is no regular expression"))))
    return rows.select(pl.col("day").dt.date(), "headline")


def matches(pattern: str, headline: str) -> bool:
    """Whether the pattern is found at the start of a word, in any letter case."""
    return bool(pl.Series([headline]).str.contains(rf"(?i)\b(?:{pattern})").item())


def _is_pattern(pattern: str) -> bool:
    try:
        matches(pattern, "")
    except pl.exceptions.ComputeError:
        return False
    return True
