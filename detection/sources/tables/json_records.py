"""The records of a JSON file, as UTF-8: its lines, or the items of its arrays."""

import json
import re
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from itertools import compress, count
from operator import not_
from typing import TextIO

from detection.sources.files import limits, lines
from detection.sources.files.input_file import InputFile, OtherContentError

TOO_DEEP = "nested too deeply; the limit is about 1,000 levels"

# An account archive's files are scripts: `window.YTD.tweets.part0 = [...]`.
_BETWEEN = re.compile(r"(?:[\s,;\[\]]+|window\.YTD\.[\w.]+\s*=)*+")
_SPANS_LINES = re.compile(r"\s*+(?:\[|window\.|[^\n]*[\[{,][ \t]*\n)")
_skip_value = json.JSONDecoder(parse_int=str, parse_float=str).raw_decode


@dataclass
class Records:
    texts: list[bytes] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


def read(file: InputFile, batch_characters: int) -> Generator[Records]:
    """Yield at least one batch, and no empty one."""
    head = file.head().decode(file.encoding, "ignore").lstrip("\ufeff").replace("\r", "\n")
    split = _by_value if _SPANS_LINES.match(head) else _by_line
    is_empty = True
    with file.open_text() as text:
        if "\0" in head[:4]:
            raise UnicodeError
        for records in split(file, text, batch_characters):
            if records.texts:
                is_empty = False
                yield records
    if is_empty:
        raise file.error("the file is empty", OtherContentError)


def mended(record: str | bytes) -> bytes:
    """Make valid what programs really write: NaN for a missing number, and half an emoji."""
    value = json.loads(record, parse_constant=lambda _: None, strict=False)
    return json.dumps(value, ensure_ascii=False).encode(errors="replace")


def explain(error: ValueError | RecursionError) -> str:
    return TOO_DEEP if isinstance(error, RecursionError) else f"not a sound JSON record ({error})"


def _by_line(file: InputFile, text: TextIO, batch_characters: int) -> Iterator[Records]:
    first = 1
    for batch in lines.batches(file, text, batch_characters):
        is_filled = list(map(not_, map(bytes.isspace, batch)))
        numbers = list(compress(count(first), is_filled))
        yield Records(list(compress(batch, is_filled)), numbers, numbers)
        first += len(batch)


def _by_value(file: InputFile, text: TextIO, batch_characters: int) -> Iterator[Records]:
    """Split at the ends of values, stepping into outer arrays, so that memory stays flat."""
    buffer, row, line, open_arrays, at_end = "", 0, 1, 0, False
    while not at_end:
        more = text.read(max(batch_characters, len(buffer)))
        buffer, at_end, records, used = buffer + more, not more, Records(), 0
        while True:
            gap = _BETWEEN.match(buffer, used)[0]  # type: ignore[index]
            start = used = used + len(gap)
            open_arrays += gap.count("[") - gap.count("]")
            line += gap.count("\n")
            if open_arrays > 1_000:
                raise file.error(f"line {line} is {TOO_DEEP}")
            if not (end := _end_of_value(file, buffer, start, line, at_end=at_end)):
                break
            row, used = row + 1, end
            records.texts.append(buffer[start:end].encode())
            records.rows.append(row)
            records.lines.append(line)
            line += buffer.count("\n", start, end)
        buffer = buffer[used:]
        yield records
    if open_arrays:
        raise file.error(f"cut short: the JSON array is still open at line {line}")


def _end_of_value(file: InputFile, buffer: str, start: int, line: int, *, at_end: bool) -> int:
    """Return where the value ends, or 0 if that takes more of the file."""
    if start == len(buffer):
        return 0
    try:
        end = _skip_value(buffer, start)[1]
    except RecursionError as error:
        raise file.error(f"line {line} is {TOO_DEEP}") from error
    except json.JSONDecodeError as error:
        # The parser names the start of a string that has no end, and the place of any other fault.
        may_go_on = error.msg.startswith("Unterminated") or len(buffer) - error.pos < 100
        if at_end or not may_go_on:
            where = line + buffer.count("\n", start, error.pos)
            raise file.error(f"line {where} is not JSON, or is cut short ({error.msg})") from error
        end = len(buffer)
    if end - start > limits.LINE_CHARACTERS:
        raise lines.too_long(file, line)
    return end if at_end or end < len(buffer) else 0
