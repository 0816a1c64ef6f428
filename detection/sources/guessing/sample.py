"""A table's first rows, under its own names for its columns."""

from dataclasses import dataclass
from statistics import median

import polars as pl

from detection.sources.files.formats import Format, recognise
from detection.sources.files.input_file import InputFile
from detection.sources.tables import csv_rows, json_rows, objects, parquet_rows, xlsx_rows
from detection.sources.tables.columns import numbers
from detection.sources.tables.times import parse_times, respelt

_ROWS = 60
_MAX_COLUMNS = 900  # A form takes 1,000 fields.
_READERS = {
    Format.CSV: csv_rows.first_rows,
    Format.JSON: json_rows.first_rows,
    Format.PARQUET: parquet_rows.first_rows,
    Format.XLSX: xlsx_rows.first_rows,
}


@dataclass(frozen=True)
class Sample:
    header: list[str]  # Numbers from 1, if the file has none.
    columns: dict[str, pl.Series]  # Those, and any inside their cells. Empty cells are left out.
    has_header: bool


def take(file: InputFile) -> Sample:
    """A first row that has a time in it is no header."""
    form = recognise(file)
    rows = _READERS[form](file.unwatched(), _ROWS) if form in _READERS else []
    width, has_header = csv_rows.usual_width(rows), True
    if rows and form in (Format.CSV, Format.XLSX):
        rows = rows[_header_row(rows) :]
        has_header = not _has_time(rows[0])
    header = (rows.pop(0) if rows and has_header else numbers(width))[:_MAX_COLUMNS]
    columns: dict[str, pl.Series] = {}
    for place, name in enumerate(header):
        texts = (row[place].strip() for row in rows if place < len(row))
        cells = pl.Series(name, list(filter(None, texts)), pl.String)
        columns |= {one.name: one.drop_nulls() for one in (cells, *objects.inner_columns(cells))}
    columns.pop("", None)
    return Sample(header, dict(list(columns.items())[:_MAX_COLUMNS]), has_header)


def _header_row(rows: list[list[str]]) -> int:
    """A title above the header fills few cells. So may a header, if it leaves columns unnamed."""
    filled = [sum(map(bool, row)) for row in rows]
    full = next(n for n, cells in enumerate(filled) if cells >= 0.6 * median(filled))
    return full - 1 if full and filled[full - 1] > 1 and _has_time(rows[full]) else full


def _has_time(row: list[str]) -> bool:
    return are_times(pl.Series(row[:_MAX_COLUMNS])).any()


def are_times(cells: pl.Series) -> pl.Series:
    """Return whether each cell is a date, with its day and month in either order."""
    texts = respelt(cells.str.head(100)).str.replace(
        r"^[0-9]{1,2}[/.-][0-9]{1,2}[/.-](?:[0-9]{4}|[0-9]{2})\b", "2021-01-01"
    )
    # A zone's name may be unknown, and a short number is likelier a count than a day.
    texts = texts.str.replace(r"(:[0-9]{2}) [A-Z][A-Za-z. ]{2,}$", "$1")
    texts = texts.set(~texts.str.contains(r"[0-9].{5,}[0-9]|[0-9]{4}.{4}|.{4}[0-9]{4}"), None)
    return parse_times(texts, "UTC").dt.year().is_between(1990, 2100).fill_null(False)
