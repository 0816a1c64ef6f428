"""Telling a file's format by its content, because uploads and pipes have no name to trust."""

import re
from enum import Enum, auto

from detection.sources.files.input_file import InputFile, OtherContentError


class Format(Enum):
    CSV = auto()
    JSON = auto()
    PARQUET = auto()
    XLSX = auto()
    ZIP = auto()


JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")
ZIP_START = (b"PK\x03\x04", b"PK\x05\x06")

_JSON_START = re.compile(r'\ufeff?\s*(?:\{\s*["}]|\[\s*[\[{\]]|window\.YTD\.)')
_UNREAD = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected Office file; save it as XLSX or CSV",
    rb"PK.{28}mimetypeapplication/vnd.oasis": "an OpenDocument file; save it as XLSX or CSV",
    rb".{257}ustar[\x00 ]": "a tar archive; unpack it and name the folder",
    rb"7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd": "packed with 7z, RAR or Zstandard; unpack it",
    rb"%PDF-|\x89PNG|\xff\xd8\xff": "a PDF or a picture, not a table",
}


def is_archived_tweets(head: bytes) -> bool:
    return bool(re.match(rb"(?:\xef\xbb\xbf)?\s*window\.YTD\.tweets?\.part", head))


def recognise(file: InputFile) -> Format:
    head = file.head()
    for magic, cause in _UNREAD.items():
        if re.match(magic, head, re.DOTALL):
            raise file.error(cause, OtherContentError)
    if b"window.YTD." in head[:20] and not is_archived_tweets(head):
        raise file.error(
            "not the part of an account archive that holds its tweets", OtherContentError
        )
    if head.startswith(b"PAR1"):
        return Format.PARQUET
    if head.startswith(ZIP_START):
        with file.open_zip() as archive:
            return Format.XLSX if "xl/workbook.xml" in archive.namelist() else Format.ZIP
    if file.suffix in JSON_SUFFIXES or _JSON_START.match(head.decode(file.encoding, "ignore")):
        return Format.JSON
    return Format.CSV
