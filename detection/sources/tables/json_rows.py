"""Plain JSON objects as rows of a table."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import chain, repeat

import msgspec
import polars as pl

from detection.sources.files.input_file import InputFile
from detection.sources.tables import bad_rows, json_records, objects
from detection.sources.tables.columns import OWN, Columns, fold
from detection.sources.tables.json_records import Records
from detection.sources.tables.objects import Object

# Numbers stay as written: an id is text, and 1.36e+18 must not gain digits.
_decode = msgspec.json.Decoder(float_hook=str).decode
_NESTED = "\0"  # Stands before a list or an object.


def read(file: InputFile, columns: Columns, batch_characters: int) -> Iterator[pl.DataFrame]:
    """Yield at least one batch, with `row`, `line`, `problem` and the columns that were found."""
    file.findings.format = "JSON objects"
    for records in json_records.read(file, batch_characters):
        values, rows, lines, faults = _parse(records, columns)
        batch, keys = table(values, columns, faults)
        if keys and not file.findings.header and columns.missing(keys):
            raise columns.not_found(file, keys, f"Row {rows[0]}")
        columns.adopt(file, list(dict.fromkeys(file.findings.header + keys)), may_repeat=True)
        yield batch.with_columns(
            row=pl.Series(rows, dtype=pl.Int64), line=pl.Series(lines, dtype=pl.Int64)
        )


def table(
    values: Sequence[object], columns: Columns, faults: dict[int, str]
) -> tuple[pl.DataFrame, list[str]]:
    """Return the objects' cells as text, with `problem` and `unread`, and the keys they use."""
    strays = {i: value for i, value in enumerate(values) if not isinstance(value, dict)}
    rows: list[Object] = list(values)  # type: ignore[arg-type]
    for stray in strays:
        rows[stray] = {}
    if dict in set(map(type, chain.from_iterable(map(dict.values, rows)))):
        rows = list(map(objects.flat, rows))
    keys = sorted(set().union(*rows))
    outers = columns.outer_names(keys)
    used = {key for some in columns.sources(keys, all_names=True).values() for key in some}
    used.update(key for key in keys if fold(key) in outers)
    marks = bad_rows.marks(
        len(rows),
        {i: (faults.get(i, "not a JSON object"), str(value)) for i, value in strays.items()},
    )
    return marks.with_columns(_texts(rows, key).alias(OWN + key) for key in used), keys


def without_nested(batch: pl.DataFrame, names: list[str], columns: Columns) -> pl.DataFrame:
    """Flag the rows that have a list where a single value is needed."""
    checks = (
        (pl.col(name).str.starts_with(_NESTED), f"{name} is a list or an object")
        for name in names
        if name not in columns.may_be_lists
    )
    return bad_rows.flag(batch, *checks)


def first_rows(file: InputFile, size: int) -> list[list[str]]:
    """Return the keys of the first objects, and then their cells."""
    with closing(json_records.read(file, 1 << 20)) as batches:
        values = _parse(next(batches), Columns(()))[0]
    if values and isinstance(values[0], dict):
        longest = max(_lists(values[0]), key=len, default=[])
        if len(values) == 1 and (len(longest) > 1 or len(_keys(longest)) >= len(values[0])):
            values = longest
    rows = [objects.flat(one) for one in values[:size] if isinstance(one, dict)]
    keys = list(dict.fromkeys(chain.from_iterable(rows)))
    columns = [_texts(rows, key).fill_null("").str.strip_prefix(_NESTED) for key in keys]
    return [keys, *map(list, zip(*columns, strict=True))]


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
    if not isinstance(value, dict) or not columns.missing(_keys([value])):
        return None
    return next((one for one in _lists(value) if not columns.missing(_keys(one[:10]))), None)


def _lists(wrapper: Object) -> list[list[object]]:
    inners = objects.flat(wrapper).values()
    return [one for one in inners if isinstance(one, list) and one and isinstance(one[0], dict)]


def _keys(values: list[object]) -> list[str]:
    return [key for one in values if isinstance(one, dict) for key in objects.flat(one)]


def _texts(rows: list[Object], key: str) -> pl.Series:
    texts = list(map(dict.get, rows, repeat(key)))
    if kinds := set(map(type, texts)) - {str, type(None)}:
        as_text = _text if kinds & {list, dict} else str
        texts = [None if value is None else as_text(value) for value in texts]
    try:
        return pl.Series(key, texts, pl.String)
    except (UnicodeError, TypeError):  # Half an emoji.
        return pl.Series([text and text.encode(errors="replace").decode() for text in texts])


def _text(value: object) -> str | None:
    """Telegram writes a text that has links or hashtags as a list of its pieces."""
    if not isinstance(value, list | dict):
        return str(value)
    if any(isinstance(piece, dict) and "text" in piece for piece in value):
        return "".join(str(p.get("text", "") if isinstance(p, dict) else p) for p in value)
    return _NESTED + str(value) if value else None
