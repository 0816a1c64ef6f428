"""UTF-8 in which a few bytes are damaged, so that they cost only their own rows."""

import codecs
import io
from collections.abc import Callable
from typing import IO

# Stands for a byte that is no part of any character. Unicode keeps it for such inner use.
STRAY = "\ufdd0"
ERRORS = "eventsite.mark"
_CUT = "\ufffd"
_EMOJI_START = 0xF0
_ENOUGH_CHARACTERS = 2_000


def _mark(error: UnicodeError) -> tuple[str, int]:
    """The start of a character, such as half an emoji, leaves the rest of its text sound."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    is_cut = error.end - error.start > 1 or error.object[error.start] == _EMOJI_START
    return _CUT if is_cut else STRAY, error.end


codecs.register_error(ERRORS, _mark)


def is_utf8(data: IO[bytes]) -> bool:
    """Whether stray bytes are at most half of what is not ASCII. In other encodings, most are."""
    text, beyond_ascii, strays = io.TextIOWrapper(data, "utf-8", ERRORS), 0, 0
    while beyond_ascii < _ENOUGH_CHARACTERS and (piece := text.read(1 << 16)):
        beyond_ascii += len(piece) - len(piece.encode("ascii", "ignore"))
        strays += piece.count(STRAY)
    return 2 * strays <= beyond_ascii


class MarkedText(io.TextIOWrapper):
    """Calls `on_stray` before it hands over text that holds a `STRAY`."""

    def __init__(self, data: io.BufferedReader, on_stray: Callable[[], None]) -> None:
        super().__init__(data, "utf-8-sig", ERRORS, newline="")
        self._on_stray = on_stray

    def read(self, size: int | None = -1, /) -> str:
        return self._checked(super().read(size))

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        return self._checked(super().readline(size))

    def _checked(self, text: str) -> str:
        if STRAY in text:
            self._on_stray()
        return text
