"""A user's file, and opening it: packed or not, by itself or inside a zip."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, Literal, TextIO

import polars as pl

from detection.core.errors import UserError
from detection.sources.files import decoding, limits, scratch

DateOrder = Literal["dmy", "mdy"]
Axes = Literal["as-named", "swapped"]
# For each of our fields, the file's columns that hold it. None at all leaves the field empty.
Chosen = Mapping[str, Sequence[str]]
Watcher = Callable[[float], None]

_USUAL_ENCODINGS = (
    "(often cp1256 for Arabic, cp1251 for Russian, gb18030 for Chinese and cp1252 for Western "
    "European) with --encoding cp1252"
)
_BUFFER_BYTES = 1 << 16
_PACKED_SUFFIX = r"\.(?:gz|bz2|xz)$"
_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ": lzma.open,
}
_DAMAGE = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError)


class OtherContentError(UserError):
    """The file is sound, but holds something else. In a folder, it is passed over."""


@dataclass
class Findings:
    """What reading a file has shown about it so far."""

    format: str = ""
    header: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)  # Ours to the file's likeliest.
    sources: dict[str, list[str]] = field(default_factory=dict)  # Ours to all that were read.
    layout: str = ""  # The known tool that wrote it.
    has_stray_bytes: bool = False
    date_order: DateOrder | None = None
    has_swapped_axes: bool = False
    rounded_ids: int = 0
    other_records: int = 0  # Likes, deletes and other notices in a network's stream.
    withdrawn: pl.Series | None = None  # Ids of posts and accounts that it says are gone.
    withdrawn_posts: int = 0  # Deleted or edited elsewhere in the file.
    written_digest: str = ""  # Of a table's first rows.
    read_digest: str = ""  # Of the times and points that those were taken for.


@dataclass(frozen=True)
class InputFile:
    """A file, and what the user has said about how to read it."""

    path: Path
    encoding: str = "utf-8"
    date_order: DateOrder | None = None
    time_zone: str = "UTC"  # Of times that name none.
    axes: Axes | None = None
    shown_as: str = ""  # The user's name for it, where `path` is a copy.
    watcher: Watcher | None = None  # Is told what share has been read, from 0 to 1.
    member: tuple[zipfile.ZipFile, zipfile.ZipInfo] | None = None
    columns: Chosen = field(default_factory=dict, hash=False)
    companion: "InputFile | None" = None  # Holds the profiles and places of this file's posts.
    findings: Findings = field(default_factory=Findings, compare=False)

    @property
    def name(self) -> str:
        return self.shown_as or str(self.path)

    @property
    def suffix(self) -> str:
        """The format's suffix, in lower case: `.csv` for `Posts.CSV.gz`."""
        return Path(re.sub(_PACKED_SUFFIX, "", self.name.lower())).suffix

    def error(self, cause: str, kind: type[UserError] = UserError) -> UserError:
        return kind(f"{self.name}: {cause}")

    def unwatched(self) -> "InputFile":
        """Return the file for a second look, which leaves no trace."""
        return replace(self, watcher=None, findings=Findings())

    def tell(self, share: float) -> None:
        if self.watcher:
            self.watcher(share)

    def head(self) -> bytes:
        """Return the first unpacked bytes."""
        with self.unwatched().open_bytes() as data:
            return data.read(_BUFFER_BYTES)

    @contextmanager
    def naming_failures(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise self.error(f"the packed file is damaged or cut short ({error})") from error
        except OSError as error:
            raise self.error(error.strerror or str(error)) from error

    @contextmanager
    def open_bytes(self) -> Iterator[io.BufferedReader]:
        """Yield the unpacked bytes. A failure to read them, at any point, names its cause."""
        with self.naming_failures(), self._open_packed() as packed:
            yield io.BufferedReader(_Unpacked(self, packed), _BUFFER_BYTES)

    @contextmanager
    def open_text(self) -> Iterator[TextIO]:
        """Yield the text. UTF-8 may hold `decoding.STRAY`, and then the findings say so."""
        with self.open_bytes() as data:
            try:
                if self.encoding == "utf-8":
                    yield decoding.MarkedText(data, self._allow_stray_bytes)
                else:
                    yield io.TextIOWrapper(data, self.encoding, newline="")
            except UnicodeError as error:
                is_wide = self.head().startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
                advice = "with --encoding utf-16" if is_wide else _USUAL_ENCODINGS
                raise self.error(
                    f"not {self.encoding} text. Save it as UTF-8, or name its encoding {advice}"
                ) from error

    def _allow_stray_bytes(self) -> None:
        if not self.findings.has_stray_bytes:
            with self.unwatched().open_bytes() as data:
                if not decoding.is_utf8(data):
                    raise UnicodeError
            self.findings.has_stray_bytes = True

    @contextmanager
    def unpacked_path(self) -> Iterator[Path]:
        """Yield a file of the unpacked bytes, for formats that are not read from start to end."""
        with self.naming_failures(), self._open_packed() as packed:
            is_plain = not self.member and not _unpacker(packed)
        if is_plain:
            yield self.path
            return
        with self.unwatched().open_bytes() as data, scratch.copied(data, self.name) as copy:
            yield copy

    @contextmanager
    def open_zip(self) -> Iterator[zipfile.ZipFile]:
        with (
            self.naming_failures(),
            self.unpacked_path() as path,
            scratch.reading(path) as data,
            zipfile.ZipFile(data) as archive,
        ):
            yield archive

    def _open_packed(self) -> IO[bytes]:
        if not self.member:
            return scratch.reading(self.path)
        archive, entry = self.member
        try:
            return archive.open(entry)
        except RuntimeError as error:
            raise self.error("needs a password, or is packed in a rare way; unzip it") from error


def refuse_bomb(file: InputFile, packed_bytes: float, unpacked_bytes: int) -> None:
    if unpacked_bytes > max(limits.UNPACKED_ALLOWANCE_BYTES, packed_bytes * limits.PACKING_RATIO):
        raise file.error(
            f"unpacks to over {limits.PACKING_RATIO} times its size; "
            "if that is right, save it unpacked, as CSV or JSON Lines"
        )


def _unpacker(packed: IO[bytes]) -> Callable[[IO[bytes]], Any] | None:
    start = packed.read(8)
    packed.seek(0)
    return next((opener for magic, opener in _UNPACKERS.items() if re.match(magic, start)), None)


class _Unpacked(io.RawIOBase):
    """Unpacks, reports progress, and stops at bytes that swell past the limit."""

    def __init__(self, file: InputFile, packed: IO[bytes]) -> None:
        self._file, self._packed, self._given = file, packed, 0
        self._data = unpack(packed) if (unpack := _unpacker(packed)) else packed
        entry = file.member[1] if file.member else None
        self._size = (entry.file_size if entry else file.path.stat().st_size) or 1
        self._size_on_disk = entry.compress_size if entry else self._size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._data.readinto(buffer)  # type: ignore[union-attr]
        self._given += size
        share = self._packed.tell() / self._size
        refuse_bomb(self._file, share * self._size_on_disk, self._given)
        self._file.tell(min(share, 1))
        return size
