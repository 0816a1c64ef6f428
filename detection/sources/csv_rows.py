"""CSV as people save it: any usual separator, a title above the header, empty and broken rows."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import TextIO

import polars as pl

from detection.sources.columns import Columns
from detection.sources.files import InputFile

SEPARATORS = ",;\t|"
MAX_HEADER_LINE = 50
MAX_CELL_CHARACTERS = csv.field_size_limit()
_SKIP = ""  # In place of a problem, marks a record that is not worth reporting.


@dataclass(frozen=True)
class _Header:
    line: int
    cells: list[str]
    separator: str


@dataclass
class _Records:
    cells: list[list[str]] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  # Offsets among the lines that were parsed.
    problems: dict[int, str] = field(default_factory=dict)
    lines_used: int = 0


def read(
    file: InputFile, text: TextIO, columns: Columns, batch_characters: int
) -> Iterator[pl.DataFrame]:
    """Yield at least one batch, with `row`, `line`, `problem` and the columns that were found."""
    header = _find_header(file, text, columns)
    positions = columns.find(header.cells)
    if repeated := [name for name, places in positions.items() if len(places) > 1]:
        raise file.error(f"the header has two columns for {repeated[0]}; remove or rename one")
    next_row = next_line = header.line + 1
    lines: list[str] = []
    at_end = False
    while not at_end:
        more = text.readlines(batch_characters)
        at_end = not more
        lines += more
        records = _parse(lines, header, columns, at_end=at_end)
        problems = pl.repeat(None, len(records.cells), dtype=pl.String, eager=True)
        problems.scatter(list(records.problems), list(records.problems.values()))
        batch = pl.DataFrame(
            [
                pl.Series(name, [cells[place] for cells in records.cells], pl.String)
                for name, (place,) in positions.items()
            ]
        ).with_columns(
            row=pl.int_range(next_row, next_row + len(records.cells), eager=True),
            line=pl.Series(records.starts, dtype=pl.Int64) + next_line,
            problem=problems,
        )
        yield batch.filter(pl.col("problem").ne_missing(_SKIP))
        next_row += len(records.cells)
        next_line += records.lines_used
        lines = lines[records.lines_used :]


def _find_header(file: InputFile, text: TextIO, columns: Columns) -> _Header:
    """Read up to the first line that names every required column."""
    tried: list[_Header] = []
    for number, line in enumerate(islice(text, MAX_HEADER_LINE), 1):
        if "\0" in line:
            raise UnicodeError
        readings = [
            _Header(number, next(csv.reader([line[:MAX_CELL_CHARACTERS]], delimiter=mark)), mark)
            for mark in SEPARATORS
        ]
        best = max(readings, key=lambda header: len(columns.find(header.cells)))
        if not columns.missing(best.cells):
            # A file of one column has no separator, so a comma in it is only text.
            return best if len(best.cells) > 1 else replace(best, separator="\x1f")
        if line.strip():
            tried.append(best)
    if not tried:
        raise file.error("the file is empty")
    closest = min(tried, key=lambda header: len(columns.missing(header.cells)))
    raise file.error(
        f"no {' or '.join(columns.missing(closest.cells))} column. "
        f"Row {closest.line} has {', '.join(closest.cells)[:120]!r}"
    )


def _parse(lines: list[str], header: _Header, columns: Columns, *, at_end: bool) -> _Records:
    """Parse whole records, leaving over any whose quoted text goes on past the last line.

    A record that cannot be parsed costs only its first line. Parsing resumes on the next, so an
    unclosed quote does not swallow the rows after it.
    """
    records, width = _Records(), len(header.cells)
    while records.lines_used < len(lines):
        offset = start = records.lines_used
        remaining = map(lines.__getitem__, range(offset, len(lines)))
        reader = csv.reader(remaining, delimiter=header.separator, strict=True)
        try:
            for cells in reader:
                if len(cells) != width or not cells[0].strip():
                    cells = _irregular(cells, header, columns, records)
                records.cells.append(cells)
                records.starts.append(start)
                start = offset + reader.line_num
            records.lines_used = len(lines)
        except csv.Error as error:
            if not at_end and offset + reader.line_num == len(lines):
                records.lines_used = start
                break
            records.problems[len(records.cells)] = _explain(error)
            records.cells.append([""] * width)
            records.starts.append(start)
            records.lines_used = start + 1
    return records


def _irregular(cells: list[str], header: _Header, columns: Columns, records: _Records) -> list[str]:
    """Return the cells at the header's width, noting a record that is empty or too long."""
    width = len(header.cells)
    if not cells or (columns.skips_empty_rows and not "".join(cells).strip()):
        records.problems[len(records.cells)] = _SKIP
    elif "".join(cells[width:]).strip():
        records.problems[len(records.cells)] = (
            f"{len(cells)} cells where the header has {width}; "
            f"text that holds {header.separator!r} needs quotes"
        )
    return cells + [""] * (width - len(cells))


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a quote is not closed, or a cell has over {MAX_CELL_CHARACTERS:,} characters"
    return "a quote is not closed, or is not doubled inside quoted text"
