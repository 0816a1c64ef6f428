"""Lines of text, of bounded length."""

from collections.abc import Iterator
from functools import partial
from typing import TextIO

from detection.core.errors import UserError
from detection.sources import limits
from detection.sources.files import InputFile

_BATCH_LINES = 100_000


def batches(
    file: InputFile, text: TextIO, batch_characters: int, first_line: int = 1
) -> Iterator[list[str]]:
    """Yield the remaining lines, with their ends, about so many characters at a time."""
    lines: list[str] = []
    size, batch_characters = 0, min(batch_characters, limits.LINE_CHARACTERS)
    for line in iter(partial(text.readline, limits.LINE_CHARACTERS + 1), ""):
        lines.append(line)
        size += len(line)
        if size >= batch_characters or len(lines) >= _BATCH_LINES:
            first_line += len(lines)
            if len(line) > limits.LINE_CHARACTERS:
                raise too_long(file, first_line - 1)
            yield lines
            lines, size = [], 0
    if lines:
        yield lines


def too_long(file: InputFile, line: int) -> UserError:
    return file.error(f"line {line} has over {limits.LINE_CHARACTERS:,} characters in one record")
