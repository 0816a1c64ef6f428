"""Lines of text, of bounded length."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import TextIO

from detection.core.errors import UserError
from detection.sources.files import limits
from detection.sources.files.input_file import InputFile

LINE_END = r"(?:\r\n|\n|\r)"
BATCH_LINES = 100_000
# Python widens a whole string for one emoji, and short strings stay in the processor's cache.
_PIECE_CHARACTERS = 50_000


def batches(file: InputFile, text: TextIO, characters: int) -> Iterator[list[bytes]]:
    """Yield the remaining lines in UTF-8, with their ends, about so many characters at a time."""
    first_line = 1
    while some := pieces(file, text, characters, first_line):
        lines = b"".join(map(str.encode, some)).splitlines(keepends=True)
        first_line += len(lines)
        for start in range(0, len(lines), BATCH_LINES):
            yield lines[start : start + BATCH_LINES]


def pieces(file: InputFile, text: TextIO, characters: int, first_line: int) -> list[str]:
    """Return about so many characters of whole lines, as several strings."""
    steps = range(min(characters, limits.LINE_CHARACTERS), 0, -_PIECE_CHARACTERS)
    read = list(takewhile(bool, (text.read(min(_PIECE_CHARACTERS, left)) for left in steps)))
    begun = 0  # Of the last line, which alone can be too long.
    for piece in reversed(read):
        line_start = max(piece.rfind("\n"), piece.rfind("\r")) + 1
        begun += len(piece) - line_start
        if line_start:
            break
    rest = text.readline(limits.LINE_CHARACTERS + 1 - begun)
    if begun + len(rest) > limits.LINE_CHARACTERS:
        raise too_long(file, first_line + len(re.findall(LINE_END, "".join(read))))
    return [*read, rest] if rest else read


def too_long(file: InputFile, line: int) -> UserError:
    return file.error(f"line {line} has over {limits.LINE_CHARACTERS:,} characters in one record")
