"""CSV as people save it: any usual separator, a title above the header, empty and broken rows."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import TextIO

import polars as pl

from detection.sources import limits, lines, problems
from detection.sources.columns import Columns
from detection.sources.files import InputFile, OtherContentError

_NO_SEPARATOR = "\x1f"
SEPARATORS = {
    ",": "CSV",
    ";": "CSV with semicolons",
    "\t": "CSV with tabs",
    "|": "CSV with bars",
    _NO_SEPARATOR: "CSV of one column",
}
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
    faults: dict[int, tuple[str, str]] = field(default_factory=dict)  # The reason and the text.
    lines_used: int = 0


def read(file: InputFile, columns: Columns, batch_characters: int) -> Iterator[pl.DataFrame]:
    """Yield at least one batch, with `row`, `line`, `problem` and the columns that were found."""
    with file.open_text() as text:
        header = _find_header(file, text, columns)
        positions = columns.adopt(file, header.cells)
        file.findings.format = (
            f"{SEPARATORS[header.separator]}, with the header in row {header.line}"
        )
        next_row = next_line = header.line + 1
        left_over: list[str] = []
        for more in chain(lines.batches(file, text, batch_characters, next_line), [[]]):
            records = _parse(left_over + more, header, columns, at_end=not more)
            batch = problems.marks(len(records.cells), records.faults).with_columns(
                *(
                    pl.Series(name, [cells[place] for cells in records.cells], pl.String)
                    for name, place in positions.items()
                ),
                row=pl.int_range(next_row, next_row + len(records.cells), eager=True),
                line=pl.Series(records.starts, dtype=pl.Int64) + next_line,
            )
            if len(batch) or next_row == header.line + 1:
                yield batch.filter(pl.col("problem").ne_missing(_SKIP))
            next_row += len(records.cells)
            next_line += records.lines_used
            left_over = (left_over + more)[records.lines_used :]


def _find_header(file: InputFile, text: TextIO, columns: Columns) -> _Header:
    """Read up to the first line that names every required column."""
    tried: list[_Header] = []
    for number, (line,) in enumerate(islice(lines.batches(file, text, 1), limits.HEADER_ROW), 1):
        if "\0" in line:
            raise UnicodeError
        readings = [
            _Header(number, next(csv.reader([line[:MAX_CELL_CHARACTERS]], delimiter=mark)), mark)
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
    closest = min(tried, key=lambda header: len(columns.missing(header.cells)))
    raise columns.not_found(file, closest.cells, f"Row {closest.line}")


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
                if (stop := offset + reader.line_num) > start + 1:
                    _refuse_joined_rows(lines[start:stop], header)
                if len(cells) != width or not cells[0].strip():
                    cells = _irregular(cells, header, columns, records)
                records.cells.append(cells)
                records.starts.append(start)
                start = stop
            records.lines_used = len(lines)
        except csv.Error as error:
            if not at_end and offset + reader.line_num == len(lines):
                records.lines_used = start
                break
            records.faults[len(records.cells)] = _explain(error), lines[start]
            records.cells.append([""] * width)
            records.starts.append(start)
            records.lines_used = start + 1
    return records


def _refuse_joined_rows(lines: list[str], header: _Header) -> None:
    """Between tabs, a text's own opening quote and a later text's closing one look like a pair."""
    tabs = len(header.cells) - 1
    if header.separator == "\t" and all(line.count("\t") == tabs for line in lines):
        raise csv.Error("whole rows inside quotes")


def _irregular(cells: list[str], header: _Header, columns: Columns, records: _Records) -> list[str]:
    """Return the cells at the header's width, noting a record that is empty or too long."""
    width = len(header.cells)
    if not cells or (columns.skips_empty_rows and not "".join(cells).strip()):
        records.faults[len(records.cells)] = _SKIP, ""
    elif "".join(cells[width:]).strip():
        records.faults[len(records.cells)] = (
            f"{len(cells)} cells where the header has {width}; "
            f"text that holds {header.separator!r} needs quotes",
            header.separator.join(cells),
        )
    return cells + [""] * (width - len(cells))


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a quote is not closed, or a cell has over {MAX_CELL_CHARACTERS:,} characters"
    return "a quote is not closed, or is not doubled inside quoted text"
