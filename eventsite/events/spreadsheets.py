"""Tables for spreadsheets, in which users' text stays text."""

from typing import IO, Any

import polars as pl
import xlsxwriter

from detection.core.errors import UserError

# Without it, Excel opens a downloaded CSV file with its Arabic garbled.
BYTE_ORDER_MARK = "\N{BYTE ORDER MARK}".encode()
MAX_XLSX_ROWS = 1_048_576
MAX_CELL_CHARACTERS = 32_767


def write_csv(table: pl.DataFrame, out: IO[bytes], *, header: bool = True) -> None:
    """Write a table, with an apostrophe before any text that a spreadsheet would run."""
    guarded = pl.col(pl.String).str.replace(r"^([=+\-@\t\r])", "'$1")
    text = table.with_columns(guarded).write_csv(
        include_header=header, datetime_format="%Y-%m-%dT%H:%M:%SZ"
    )
    out.write(text.encode())


def write_xlsx(table: pl.DataFrame, out: IO[bytes]) -> None:
    if len(table) >= MAX_XLSX_ROWS:
        raise UserError(f"a sheet holds {MAX_XLSX_ROWS:,} rows; export as CSV")
    with xlsxwriter.Workbook(out, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet()
        # Left to itself, `write` makes formulas and links out of text that looks like them.
        sheet.add_write_handler(str, _write_text)
        for number, row in enumerate([table.columns, *table.iter_rows()]):
            sheet.write_row(number, 0, row)
        sheet.freeze_panes(1, 0)
        sheet.autofit(400)


def _write_text(sheet: Any, row: int, column: int, text: str, *style: object) -> object:
    """A text too long for a cell would lose the rest of its row."""
    fitted = text if len(text) <= MAX_CELL_CHARACTERS else text[: MAX_CELL_CHARACTERS - 1] + "…"
    return sheet.write_string(row, column, fitted, *style)
