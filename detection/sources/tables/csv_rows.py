"""CSV as people save it: any usual separator, a title above the header, empty and broken rows."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from typing import TextIO

import polars as pl

from detection.sources.files import limits, lines
from detection.sources.files.input_file import InputFile, OtherContentError
from detection.sources.tables.columns import Columns, numbers
from detection.sources.tables.csv_records import IS_EMPTY_LINE, Layout

_NO_SEPARATOR = "\x1f"
SEPARATORS = {
    ",": "CSV",
    ";": "CSV with semicolons",
    "\t": "CSV with tabs",
    "|": "CSV with bars",
    _NO_SEPARATOR: "CSV of one column",
}


@dataclass(frozen=True)
class _Header:
    line: int
    cells: list[str]
    separator: str


def read(file: InputFile, columns: Columns, batch_characters: int) -> Iterator[pl.DataFrame]:
    """Yield at least one batch, with `row`, `line`, `problem` and the columns that were found."""
    with file.open_text() as text:
        header = _numbered(file, columns) or _find_header(file, text, columns)
        if columns.missing(header.cells):
            raise columns.not_found(file, header.cells, "It")
        positions = columns.adopt(file, header.cells)
        where = f"the header in row {header.line}" if header.line else "no header"
        file.findings.format = f"{SEPARATORS[header.separator]}, with {where}"
        ends_in_text = not header.line and header.cells[-1] in columns.chosen.get("text", ())
        layout = Layout(header.separator, len(header.cells), ends_in_text)
        for records in _records(file, text, layout, batch_characters, header.line + 1):
            batch = layout.cells(records, positions).with_columns(records.select("row", "line"))
            is_empty = layout.is_blank if columns.skips_empty_rows else IS_EMPTY_LINE
            yield batch.filter(~records.select(is_empty).to_series())


def first_rows(file: InputFile, size: int) -> list[list[str]]:
    return _first_rows(file, size)[1]


def _first_rows(file: InputFile, size: int) -> tuple[str, list[list[str]]]:
    """Return the separator that most rows have equally often, and the rows that it gives."""
    with file.open_text() as text:
        start = text.read(limits.CELL_CHARACTERS - 1)
        if "\0" in start[:100]:
            raise UnicodeError
        is_cut = bool(text.read(1))
    readings = {}
    for mark in SEPARATORS:
        rows = list(filter(any, csv.reader(io.StringIO(start, newline=""), delimiter=mark)))
        readings[mark] = (rows[:-1] if is_cut and len(rows) > 1 else rows)[:size]

    def merit(mark: str) -> tuple[int, int]:
        width = usual_width(readings[mark])
        return sum(len(row) == width > 1 for row in readings[mark]), width

    best = max(readings, key=merit)
    best = best if merit(best)[0] else _NO_SEPARATOR
    return best, readings[best]


def usual_width(rows: list[list[str]]) -> int:
    widths = Counter(map(len, rows))
    return max(widths, key=lambda width: (widths[width], width > 1, -width), default=0)


def _numbered(file: InputFile, columns: Columns) -> _Header | None:
    """Return a header of numbers, if the user's choices say that the file has none."""
    if not columns.are_numbered:
        return None
    separator, rows = _first_rows(file.unwatched(), limits.HEADER_ROW)
    is_bare = rows and columns.count_from_one(rows[0])
    return _Header(0, numbers(usual_width(rows)), separator) if is_bare else None


def _records(
    file: InputFile, text: TextIO, layout: Layout, batch_characters: int, first_line: int
) -> Iterator[pl.DataFrame]:
    """Yield at least one batch of `Layout.cut`'s records, with their `row` and first `line`."""
    row, line, left_over, at_end = first_line, first_line, "", False
    while not at_end:
        more = lines.pieces(file, text, batch_characters, line + left_over.count("\n"))
        at_end = not more
        if at_end and not left_over and row > first_line:
            return
        ending = "" if more and more[-1].endswith(("\r", "\n")) else "\n"
        whole = pl.Series([left_over, *more, ending]).str.join("")
        records, left_over = layout.cut(whole, may_go_on=not at_end)
        records = records.with_columns(
            row=pl.int_range(row, row + pl.len()),
            line=line + pl.col("lines").cast(pl.Int64).cum_sum().shift(fill_value=0),
        )
        yield from records.iter_slices(lines.BATCH_LINES)
        row, line = row + len(records), line + int(records["lines"].sum())


def _find_header(file: InputFile, text: TextIO, columns: Columns) -> _Header:
    """Read up to the first line that names every required column."""
    tried: list[_Header] = []
    first_lines = iter(partial(text.readline, limits.LINE_CHARACTERS + 1), "")
    for number, line in enumerate(islice(first_lines, limits.HEADER_ROW), 1):
        if len(line) > limits.LINE_CHARACTERS:
            raise lines.too_long(file, number)
        if "\0" in line:
            raise UnicodeError
        readings = [
            _Header(
                number, next(csv.reader([line[: limits.CELL_CHARACTERS]], delimiter=mark)), mark
            )
            for mark in SEPARATORS
        ]
        best = max(
            readings, key=lambda header: (len(columns.find(header.cells)), len(header.cells))
        )
        if not columns.missing(best.cells):
            # A file of one column has no separator, so a comma in it is only text.
            return best if len(best.cells) > 1 else replace(best, separator=_NO_SEPARATOR)
        if line.strip():
            tried.append(best)
    if not tried:
        raise file.error("the file is empty", OtherContentError)
    width = usual_width([header.cells for header in tried])
    closest = min(tried, key=lambda one: (len(columns.missing(one.cells)), len(one.cells) < width))
    raise columns.not_found(file, closest.cells, f"Row {closest.line}")
