"""Opening a user's file as text."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TextIO

from detection.core.errors import UserError

DateOrder = Literal["dmy", "mdy"]
Watcher = Callable[[memoryview], None]


@dataclass(frozen=True)
class InputFile:
    """A file, and what the user has said about how to read it."""

    path: Path
    encoding: str = "utf-8"
    date_order: DateOrder | None = None
    time_zone: str = "UTC"  # Of times that name none.
    watchers: tuple[Watcher, ...] = ()

    def watched(self, watcher: Watcher) -> "InputFile":
        """Return the file with one more function that is shown its bytes as they are read."""
        return replace(self, watchers=(*self.watchers, watcher))

    @property
    def suffix(self) -> str:
        """The format's suffix, in lower case: `.csv` for `Posts.CSV.gz`."""
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    def error(self, cause: str) -> UserError:
        return UserError(f"{self.path}: {cause}")

    @contextmanager
    def open_bytes(self) -> Iterator[io.BufferedIOBase]:
        """Yield the unpacked bytes. A failure to read them, at any point, names its cause."""
        try:
            with io.BufferedReader(_WatchedFile(self.path, self.watchers), 1 << 20) as raw:
                yield gzip.GzipFile(fileobj=raw) if self.path.suffix.lower() == ".gz" else raw
        except (gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise self.error(f"the gzip file is damaged or cut short ({error})") from error
        except OSError as error:
            raise self.error(error.strerror or str(error)) from error

    @contextmanager
    def open_text(self) -> Iterator[TextIO]:
        encoding = "utf-8-sig" if self.encoding == "utf-8" else self.encoding
        with self.open_bytes() as data:
            try:
                yield io.TextIOWrapper(data, encoding, newline="")  # type: ignore[type-var]
            except UnicodeError as error:
                raise self.error(
                    f"not {self.encoding} text. Save it as UTF-8 CSV, or name its encoding, "
                    "as in --encoding cp1252. If it is gzipped, end its name in .gz"
                ) from error


class _WatchedFile(io.FileIO):
    def __init__(self, path: Path, watchers: tuple[Watcher, ...]) -> None:
        super().__init__(path)
        self._watchers = watchers

    def readinto(self, buffer: memoryview) -> int | None:  # type: ignore[override]
        size = super().readinto(buffer)
        for watcher in self._watchers:
            watcher(buffer[: size or 0])
        return size
