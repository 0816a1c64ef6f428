"""Plain JSON objects as rows of a table."""

from collections.abc import Iterator, Sequence
from itertools import chain, repeat
from typing import Any

import msgspec
import polars as pl

from detection.sources.files.input_file import InputFile
from detection.sources.tables import bad_rows, json_records
from detection.sources.tables.columns import Columns
from detection.sources.tables.json_records import Records

Object = dict[str, Any]

# Numbers stay as written: an id is text, and 1.36e+18 must not gain digits.
_decode = msgspec.json.Decoder(float_hook=str).decode
_NESTED = "\0nested"
_FLATTENED_LEVELS = 3


def read(file: InputFile, columns: Columns, batch_characters: int) -> Iterator[pl.DataFrame]:
    """Yield at least one batch, with `row`, `line`, `problem` and the columns that were found."""
    file.findings.format = "JSON objects"
    for records in json_records.read(file, batch_characters):
        objects, rows, lines, faults = _parse(records, columns)
        batch, keys = table(objects, columns, faults)
        if not file.findings.header:
            if keys and len(columns.missing(keys)) == len(columns.required):
                raise columns.not_found(file, keys, f"Row {rows[0]}")
            columns.adopt(file, keys, may_repeat=True)
        yield batch.with_columns(
            row=pl.Series(rows, dtype=pl.Int64), line=pl.Series(lines, dtype=pl.Int64)
        )


def table(
    values: Sequence[object], columns: Columns, faults: dict[int, str]
) -> tuple[pl.DataFrame, list[str]]:
    """Return the objects' cells as text, with `problem` and `unread`, and the keys they use."""
    strays = {i: value for i, value in enumerate(values) if not isinstance(value, dict)}
    objects: list[Object] = list(values)  # type: ignore[arg-type]
    for stray in strays:
        objects[stray] = {}
    if dict in set(map(type, chain.from_iterable(map(dict.values, objects)))):
        objects = [_flat(one, "", _FLATTENED_LEVELS) for one in objects]
    keys = sorted(set().union(*objects))
    # Objects need not agree on a name, so a column takes whichever of its names each one uses.
    cells = {
        name: pl.coalesce(_texts(objects, key, name in columns.may_be_lists) for key in used)
        for name in columns.names
        if (used := columns.spellings_in(name, keys))
    }
    marks = bad_rows.marks(
        len(objects),
        {i: (faults.get(i, "not a JSON object"), str(value)) for i, value in strays.items()},
    )
    nested = ((pl.col(name) == _NESTED, f"{name} is a list or an object") for name in cells)
    return bad_rows.flag(marks.with_columns(**cells), *nested), keys


def _parse(
    records: Records, columns: Columns
) -> tuple[list[object], list[int], list[int], dict[int, str]]:
    values: list[object] = []
    faults = {}
    for text in records.texts:
        try:
            try:
                values.append(_decode(text))
            except msgspec.DecodeError:
                values.append(_decode(json_records.mended(text)))
        except (ValueError, RecursionError) as error:
            faults[len(values)] = json_records.explain(error)
            values.append(text.decode())
    if faults or _page_items(values[0], columns) is None:
        return values, records.rows, records.lines, faults
    pages = [_page_items(value, columns) or [value] for value in values]
    rows, lines = (
        [number for number, page in zip(numbers, pages, strict=True) for _ in page]
        for numbers in (records.rows, records.lines)
    )
    return [item for page in pages for item in page], rows, lines, faults


def _page_items(value: object, columns: Columns) -> list[object] | None:
    """Return the rows inside a wrapper such as `{"posts": [...]}`."""
    if not isinstance(value, dict) or not columns.missing(list(value)):
        return None
    lists = (inner for inner in value.values() if isinstance(inner, list) and inner)
    return next(
        (one for one in lists if isinstance(one[0], dict) and not columns.missing(list(one[0]))),
        None,
    )


def _flat(one: Object, prefix: str, levels: int) -> Object:
    """Name inner values as pandas does: `user.id`."""
    flat: Object = {}
    for key, value in one.items():
        if isinstance(value, dict) and levels:
            flat |= _flat(value, f"{prefix}{key}.", levels - 1)
        else:
            flat[prefix + key] = value
    return flat


def _texts(objects: list[Object], key: str, may_be_list: bool) -> pl.Series:
    texts = list(map(dict.get, objects, repeat(key)))
    if not set(map(type, texts)) <= {str, type(None)}:
        texts = [None if value is None else _text(value, may_be_list) for value in texts]
    try:
        return pl.Series(key, texts, pl.String)
    except (UnicodeError, TypeError):  # Half an emoji.
        return pl.Series([text and text.encode(errors="replace").decode() for text in texts])


def _text(value: object, may_be_list: bool) -> str:
    return _NESTED if isinstance(value, list | dict) and not may_be_list else str(value)
