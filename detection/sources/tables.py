"""A table in a file, CSV or JSON Lines, as batches of text columns."""

from collections.abc import Iterator

import polars as pl

from detection.sources import csv_rows, json_rows
from detection.sources.columns import Columns
from detection.sources.files import InputFile

BATCH_CHARACTERS = 8_000_000
_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")


def read_batches(file: InputFile, columns: Columns) -> Iterator[pl.DataFrame]:
    """Yield `row`, `line`, `problem` and every column, trimmed; null where absent or empty."""
    reader = json_rows if file.suffix in _JSON_SUFFIXES else csv_rows
    with file.open_text() as text:
        for batch in reader.read(file, text, columns, BATCH_CHARACTERS):
            cells = (_trimmed(name, batch) for name in columns.names)
            yield batch.select("row", "line", "problem", *cells)


def read_whole(file: InputFile, columns: Columns) -> pl.DataFrame:
    return pl.concat(read_batches(file, columns))


def _trimmed(name: str, batch: pl.DataFrame) -> pl.Expr:
    if name not in batch.columns:
        return pl.lit(None, pl.String).alias(name)
    # PostgreSQL refuses text that holds a NUL.
    return pl.col(name).str.replace_all("\0", "", literal=True).str.strip_chars().replace("", None)
