"""JSON Lines: one flat object a line."""

import json
from collections.abc import Iterator
from functools import cache
from typing import TextIO

import msgspec
import polars as pl

from detection.sources.columns import Columns
from detection.sources.files import InputFile

# Numbers stay as written: an id is text, and 1.36e+18 must not gain digits.
_decode = msgspec.json.Decoder(dict[str, object], float_hook=str).decode
_NESTED = "\0nested"


def read(
    file: InputFile, text: TextIO, columns: Columns, batch_characters: int
) -> Iterator[pl.DataFrame]:
    """Yield at least one batch, with `row`, `line`, `problem` and every column."""

    @cache
    def keys_for(keys: tuple[str, ...]) -> list[str]:
        found = columns.find(keys)
        return [keys[found[name][0]] if name in found else "" for name in columns.names]

    first_line = 1
    while lines := text.readlines(batch_characters):
        numbers, problems, records = [], [], []
        for number, line in enumerate(lines, first_line):
            if line.isspace():
                continue
            try:
                record, problem = _parse(line), None
            except (ValueError, RecursionError) as error:
                if number == 1 and line.lstrip().startswith("["):
                    raise file.error(
                        "a JSON array; save it as JSON Lines, one object a line"
                    ) from error
                record, problem = {}, f"not one JSON object on one line ({error})"
            numbers.append(number)
            problems.append(problem)
            records.append(list(map(record.get, keys_for(tuple(record)))))
        first_line += len(lines)
        cells = [_texts(name, records, place) for place, name in enumerate(columns.names)]
        nested = (
            pl.when(pl.col(name) == _NESTED).then(pl.lit(f"{name} is a list or an object"))
            for name in columns.names
        )
        yield pl.DataFrame(cells).with_columns(
            row=pl.Series(numbers, dtype=pl.Int64),
            line=pl.Series(numbers, dtype=pl.Int64),
            problem=pl.coalesce(pl.Series(problems, dtype=pl.String), *nested),
        )
    if first_line == 1:
        raise file.error("the file is empty")


def _parse(line: str) -> dict[str, object]:
    try:
        return _decode(line)
    except msgspec.DecodeError:
        # Python programs write NaN for a missing number, and cut-off posts end in half an emoji.
        value = json.loads(line, parse_float=str, parse_constant=str)
        return _decode(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _texts(name: str, records: list[list[object]], place: int) -> pl.Series:
    values = [record[place] for record in records]
    texts = [value if value is None or type(value) is str else _text(value) for value in values]
    return pl.Series(name, texts, pl.String)


def _text(value: object) -> str:
    return _NESTED if isinstance(value, list | dict) else str(value)
