"""A table in a file of any format, as batches of text columns."""

from collections.abc import Iterator, Sequence

import polars as pl

from detection.sources.files.formats import Format, recognise
from detection.sources.files.input_file import Findings, InputFile
from detection.sources.files.members import members
from detection.sources.tables import (
    bad_rows,
    cells,
    csv_rows,
    json_rows,
    objects,
    parquet_rows,
    xlsx_rows,
)
from detection.sources.tables.columns import OWN, Columns, fold

BATCH_CHARACTERS = 8_000_000
_JOINS = {"text": "\n", "place": ", ", "profile_location": ", "}
_READERS = {
    Format.CSV: csv_rows.read,
    Format.JSON: json_rows.read,
    Format.PARQUET: parquet_rows.read,
    Format.XLSX: xlsx_rows.read,
}


def read_batches(file: InputFile, columns: Columns) -> Iterator[pl.DataFrame]:
    """Yield at least one batch: `row`, `line`, `problem` and every column, as `tidied` gives it."""
    if (reader := _READERS.get(form := recognise(file))) is not None:
        columns, found = columns.as_chosen(file), file.findings
        for batch in reader(file, columns, BATCH_CHARACTERS):
            is_first = not found.sources
            fields = as_fields(batch, columns, found, all_names=form is Format.JSON)
            if is_first and len(batch):
                inner = (cell for cells in found.sources.values() for cell in cells)
                columns.refuse_unknown_choices(file, list(dict.fromkeys([*found.header, *inner])))
            yield bad_rows.flag_stray_bytes(file, fields)
        return
    for number, member in enumerate(members(file)):
        if number:
            raise file.error("the zip has several tables; unzip it and name one")
        yield from read_batches(member, columns)


def read_whole(file: InputFile, columns: Columns) -> pl.DataFrame:
    return pl.concat(read_batches(file, columns))


def as_fields(
    batch: pl.DataFrame, columns: Columns, found: Findings, *, all_names: bool
) -> pl.DataFrame:
    """Turn a reader's batch, which has the file's own columns, into a `tidied` one of ours."""
    own, outers = batch.select(pl.selectors.starts_with(OWN)), columns.outer_names(found.header)
    inner = {one.name: objects.inner_columns(one) for one in own if fold(one.name) in outers}
    added = {one.name: one for some in inner.values() for one in some if one.name not in own}
    batch = batch.with_columns(added.values())
    names = (name.removeprefix(OWN) for name in (*own.columns, *added))
    header = list(dict.fromkeys([*found.header, *names]))
    if layout := columns.layout(header):
        found.layout = layout.name
    fields = {}
    for name, sources in columns.sources(header, all_names=all_names).items():
        read = [OWN + source for source in sources if OWN + source in batch]
        if not read:
            continue
        used = [source.removeprefix(OWN) for source in read]
        found.columns.setdefault(name, used[0])
        found.sources[name] = list(dict.fromkeys([*found.sources.get(name, ()), *used]))
        is_plain = name not in columns.may_be_lists and name not in columns.required
        parts = [_cell(one, hides_objects=is_plain and bool(inner.get(one))) for one in read]
        fields[name] = _combined(name, parts, columns)
    batch = batch.with_columns(**fields)
    if all_names:
        batch = json_rows.without_nested(batch, list(fields), columns)
    return tidied(batch, columns)


def _cell(name: str, *, hides_objects: bool) -> pl.Expr:
    cell = pl.selectors.by_name(name).as_expr()
    return pl.when(~cell.str.contains(objects.PRINTED)).then(cell) if hides_objects else cell


def _combined(name: str, parts: Sequence[pl.Expr], columns: Columns) -> pl.Expr:
    """Join the columns that a user chose. Of others, take the first that is filled."""
    if len(parts) == 1:
        return parts[0]
    filled = [cells.known(part.str.strip_chars().replace("", None)) for part in parts]
    if name in columns.chosen:
        return pl.concat_str(filled, separator=_JOINS.get(name, " "), ignore_nulls=True)
    return pl.coalesce(*filled, *parts)


def tidied(batch: pl.DataFrame, columns: Columns) -> pl.DataFrame:
    """Return every column trimmed, and null where absent or empty."""
    present = set(batch.columns)
    # PostgreSQL refuses text that holds a NUL.
    batch = batch.with_columns(
        batch[name].str.replace_all("\0", "", literal=True)
        for name in present.intersection(columns.names)
        if batch[name].str.contains("\0", literal=True).any()
    )
    marks = (name for name in bad_rows.MARKS if name in present)
    return batch.select(
        *marks,
        *(
            (_trimmed(batch[name]) if name in present else pl.lit(None, pl.String)).alias(name)
            for name in columns.names
        ),
    )


def _trimmed(column: pl.Series) -> pl.Expr:
    trimmed = pl.lit(column.str.strip_chars())
    return pl.when(trimmed != "").then(trimmed)
