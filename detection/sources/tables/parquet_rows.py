"""Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import polars as pl

from detection.sources.files.input_file import InputFile, refuse_bomb
from detection.sources.tables.columns import Columns

_BATCH_ROWS = 50_000
_FAILURES = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


def read(file: InputFile, columns: Columns, batch_characters: int) -> Iterator[pl.DataFrame]:
    """Yield at least one batch, with `row`, `line`, `problem` and the columns that were found."""
    file.findings.format = "Parquet"
    with _scanned(file) as (table, packed_bytes):
        for batch in _batches(file, table, columns):
            sizes = batch.select(pl.col(pl.String).str.len_bytes().cast(pl.Int64).sum())
            refuse_bomb(file, packed_bytes, sum(sizes.row(0)))
            yield batch


def first_rows(file: InputFile, size: int) -> list[list[str]]:
    with _scanned(file) as (table, _):
        start, columns = table.head(size).collect(), {}
        for name, cell in _all_leaves(table):
            with suppress(*_FAILURES):  # Bytes that are no text, such as a geometry.
                columns[name] = start.select(cell.fill_null("")).to_series()
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


@contextmanager
def _scanned(file: InputFile) -> Iterator[tuple[pl.LazyFrame, int]]:
    """Yield the table and its file's size."""
    with file.unpacked_path() as path:
        try:
            yield pl.scan_parquet(path.absolute(), glob=False), path.stat().st_size
        except _FAILURES as error:
            cause = str(error).partition("\n")[0][:200]
            raise file.error(f"the Parquet file is damaged or cut short ({cause})") from error


def _all_leaves(table: pl.LazyFrame) -> list[tuple[str, pl.Expr]]:
    schema = table.collect_schema()
    return [
        leaf for name in schema for leaf in _leaves(name, pl.selectors.by_name(name), schema[name])
    ]


def _batches(file: InputFile, table: pl.LazyFrame, columns: Columns) -> Iterator[pl.DataFrame]:
    leaves = _all_leaves(table)
    header = [name for name, _ in leaves]
    if columns.missing(header):
        raise columns.not_found(file, header, "The file")
    cells = {name: leaves[place][1] for name, place in columns.adopt(file, header).items()}
    total = table.select(pl.len()).collect().item()
    rows = (
        table.select(**cells)
        .with_row_index("row", offset=1)
        .with_columns(pl.col("row").cast(pl.Int64))
        .with_columns(line="row", problem=pl.lit(None, pl.String))
    )
    if not total:
        yield rows.collect()
    for batch in rows.collect_batches(chunk_size=_BATCH_ROWS, lazy=True):
        if len(batch):
            file.tell(batch["row"][-1] / total)
            yield batch


def _leaves(name: str, cell: pl.Expr, kind: object) -> Iterator[tuple[str, pl.Expr]]:
    """Yield the column as text, or a struct's fields under names such as `user.id`."""
    if isinstance(kind, pl.Struct):
        for inner in kind.fields:
            yield from _leaves(f"{name}.{inner.name}", cell.struct.field(inner.name), inner.dtype)
    elif isinstance(kind, pl.List | pl.Array):
        yield name, pl.struct(cell.alias("_")).struct.json_encode().str.slice(5).str.head(-1)
    elif isinstance(kind, pl.Datetime) and kind.time_zone:
        yield name, cell.dt.epoch("s").cast(pl.String)
    else:
        yield name, cell.cast(pl.String)
