"""Temporary files with no name in any folder, so that not even `kill -9` leaves one behind."""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from detection.core.errors import UserError

_OPEN_FILES = Path("/dev/fd")


@contextmanager
def empty() -> Iterator[Path]:
    """Yield the path of a new scratch file. It works only in this process."""
    with tempfile.TemporaryFile() as file:
        yield _OPEN_FILES / str(file.fileno())


@contextmanager
def copied(stream: IO[bytes], name: str) -> Iterator[Path]:
    """Yield a scratch file of what a pipe, an upload or a packed file holds.

    Zip, Parquet and XLSX are read from their ends, and an import must not hold its lock while it
    waits for another program.
    """
    room_bytes = shutil.disk_usage(tempfile.gettempdir()).free // 2
    with empty() as path:
        with path.open("wb") as copy:
            while data := stream.read(1 << 20):
                if copy.tell() + len(data) > room_bytes:
                    raise UserError(
                        f"{name}: over half the free space in TMPDIR; name an unpacked file"
                    )
                copy.write(data)
        yield path


def reading(path: Path) -> IO[bytes]:
    """Open any file at its start, whoever else has it open."""
    return io.BufferedReader(_Reader(path)) if path.parent == _OPEN_FILES else path.open("rb")


class _Reader(io.RawIOBase):
    """Keeps its own position, since on macOS all who open a scratch file share one."""

    def __init__(self, path: Path) -> None:
        self._descriptor, self._position = int(path.name), 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, os.fstat(self._descriptor).st_size)[whence]
        if position < 0:
            raise OSError("a position before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        size = os.preadv(self._descriptor, [buffer], self._position)
        self._position += size
        return size
