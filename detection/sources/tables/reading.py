"""A table in a file of any format, as batches of text columns."""

from collections.abc import Iterator

import polars as pl

from detection.sources.files.formats import Format, recognise
from detection.sources.files.input_file import InputFile
from detection.sources.files.members import members
from detection.sources.tables import bad_rows, csv_rows, json_rows, parquet_rows, xlsx_rows
from detection.sources.tables.columns import Columns

BATCH_CHARACTERS = 8_000_000
_READERS = {
    Format.CSV: csv_rows.read,
    Format.JSON: json_rows.read,
    Format.PARQUET: parquet_rows.read,
    Format.XLSX: xlsx_rows.read,
}


def read_batches(file: InputFile, columns: Columns) -> Iterator[pl.DataFrame]:
    """Yield at least one batch: `row`, `line`, `problem` and every column, as `tidied` gives it."""
    if (reader := _READERS.get(recognise(file))) is not None:
        for batch in reader(file, columns, BATCH_CHARACTERS):
            yield tidied(batch, columns)
        return
    for number, member in enumerate(members(file)):
        if number:
            raise file.error("the zip has several tables; unzip it and name one")
        yield from read_batches(member, columns)


def read_whole(file: InputFile, columns: Columns) -> pl.DataFrame:
    return pl.concat(read_batches(file, columns))


def tidied(batch: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    """Return every column trimmed, and null where absent or empty."""
    present = set(batch.columns)
    marks = (name for name in bad_rows.MARKS if name in present)
    return batch.select(
        *marks,
        *(
            _trimmed(pl.col(name)) if name in present else pl.lit(None, pl.String).alias(name)
            for name in columns.names
        ),
    )


def _trimmed(cell: pl.Expr) -> pl.Expr:
    # PostgreSQL refuses text that holds a NUL.
    return cell.str.replace_all("\0", "", literal=True).str.strip_chars().replace("", None)
