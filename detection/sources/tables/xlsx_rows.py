"""Excel workbooks."""

import re
import zipfile
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import IO

import polars as pl

from detection.sources.files import limits, scratch
from detection.sources.files.input_file import InputFile, OtherContentError, refuse_bomb
from detection.sources.tables.columns import Columns, numbers

_BATCH_ROWS = 50_000
_LONG_STRING_BYTES = 200
_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARED_CELL = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v[^<>]*>\s*([0-9]{1,10})""")
_CELL = re.compile(rb"""\sr=["']([A-Z]+)([0-9]{1,10})["'][^<>/]*>""")


def read(file: InputFile, columns: Columns, batch_characters: int) -> Iterator[pl.DataFrame]:
    """Yield the rows of every visible sheet that has the header, with the `sheet`'s name."""
    tried: list[tuple[list[str], str]] = []
    used: list[str] = []
    for name, sheet in _sheets(file):
        starts = _starts(sheet, limits.HEADER_ROW)
        found = next((n for n, cells in enumerate(starts) if not columns.missing(cells)), None)
        if (
            starts
            and columns.count_from_one(starts[0])
            and not columns.missing(numbers(sheet.width))
        ):
            starts, found = [numbers(sheet.width)], -1
        if found is None:
            tried += [
                (cells, f"Row {n} of {name}") for n, cells in enumerate(starts, 1) if any(cells)
            ]
            continue
        used.append(name)
        where = "no header" if found < 0 else f"the header in row {found + 1}"
        file.findings.format = f"XLSX, from {', '.join(used)}, with {where}"
        places = columns.adopt(file, starts[found])
        rows = sheet.select(
            **{ours: pl.nth(place) for ours, place in places.items()},
            row=pl.int_range(1, pl.len() + 1),
            problem=pl.lit(None, pl.String),
            sheet=pl.lit(name),
            is_empty=pl.all_horizontal(pl.all().str.strip_chars().fill_null("") == ""),
        )[found + 1 :]
        rows = rows.filter(~pl.col("is_empty") | (not columns.skips_empty_rows))
        for start in range(0, len(rows) or 1, _BATCH_ROWS):
            file.tell(start / (len(rows) or 1))
            yield rows.slice(start, _BATCH_ROWS).with_columns(line="row")
    if not used and not tried:
        raise file.error("the file is empty", OtherContentError)
    if not used:
        closest = min(tried, key=lambda row: (len(columns.missing(row[0])), row[0].count("")))
        raise columns.not_found(file, *closest)


def first_rows(file: InputFile, size: int) -> list[list[str]]:
    """Return those of the longest sheet, as the others may be covers and notes."""
    longest = max((sheet for _, sheet in _sheets(file)), key=len, default=pl.DataFrame())
    return list(filter(any, _starts(longest, size)))


def _starts(sheet: pl.DataFrame, size: int) -> list[list[str]]:
    return [[cell or "" for cell in row] for row in sheet.head(size).iter_rows()]


def _sheets(file: InputFile) -> Iterator[tuple[str, pl.DataFrame]]:
    import fastexcel

    with file.naming_failures(), file.unpacked_path() as path:
        _refuse_oversize(file, path)
        try:
            with scratch.reading(path) as data:
                workbook = fastexcel.read_excel(data.read())
            for name in workbook.sheet_names:
                sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
                if sheet.visible == "visible" and sheet.width:
                    yield name, sheet.to_polars()
        except fastexcel.FastExcelError as error:
            cause = str(error).partition("\n")[0]
            raise file.error(f"the workbook is damaged ({cause})") from error


def _refuse_oversize(file: InputFile, path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        size = sum(entry.file_size for entry in archive.infolist())
        refuse_bomb(file, path.stat().st_size, size)
        if size > limits.WORKBOOK_BYTES:
            raise file.error(f"unpacks to over {limits.WORKBOOK_BYTES:,} bytes; save it as CSV")
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        for shared in _shared_bytes(archive, sheets):
            refuse_bomb(file, path.stat().st_size, size + shared)
            if size + shared > limits.WORKBOOK_BYTES:
                raise file.error(f"holds over {limits.WORKBOOK_BYTES:,} bytes; save it as CSV")
        for name in sheets:
            if _cells(archive.open(name)) > limits.SHEET_CELLS:
                raise file.error(
                    f"a sheet spans over {limits.SHEET_CELLS:,} cells; "
                    "delete stray cells far from the table, or save it as CSV"
                )


def _shared_bytes(archive: zipfile.ZipFile, sheets: list[str]) -> Iterator[int]:
    """Yield a running total of the long texts that cells share, since each is read as a copy."""
    tables = (name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml"))
    sizes = [len(one) for name in tables for one in _STRING.split(archive.read(name))[1:]]
    if max(sizes, default=0) < _LONG_STRING_BYTES:
        return
    total = 0
    for name in sheets:
        with archive.open(name) as xml:
            rest = b""
            while data := xml.read(1 << 22):
                whole, _, rest = (rest + data).rpartition(b"row>")
                used = map(int, _SHARED_CELL.findall(whole))
                total += sum(sizes[number] for number in used if number < len(sizes))
                yield total


def _cells(xml: IO[bytes]) -> int:
    """Return last row times last column, of the cells that have content."""
    letters, last_row, tail = {b"A"}, 1, b""
    with xml:
        while data := xml.read(1 << 22):
            if found := _CELL.findall(tail + data):
                letters.update(column for column, _ in found)
                last_row = max(last_row, *(int(row) for _, row in found))
            tail = data[-200:]
    return last_row * max(reduce(lambda n, c: n * 26 + c - 64, name[:5], 0) for name in letters)
