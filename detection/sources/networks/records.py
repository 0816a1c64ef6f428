"""Recognising each JSON record by its keys, so that a file may mix networks and pages."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import msgspec
import polars as pl
from msgspec import Raw

from detection.sources import json_records, limits
from detection.sources.files import InputFile
from detection.sources.networks import bluesky, mastodon, twitter
from detection.sources.networks.row import Row

Fields = dict[str, Raw]
Reader = Callable[[bytes | Raw], list[Row]]

_ARCHIVE = "a Twitter account archive"
_NOTICES = ""  # In place of a format's name.
_NAMES: dict[Reader, str] = {
    twitter.tweet: "Twitter API v1.1",
    twitter.post: "X API v2 posts",
    twitter.page: "X API v2 pages",
    bluesky.event: "Bluesky Jetstream",
    bluesky.view: "Bluesky post views",
    mastodon.status: "Mastodon statuses",
}
_WRAPPERS = ("tweet", "post", "posts", "feed", "statuses", "results", "data")
_V2_KEYS = {
    "edit_history_tweet_ids",
    "referenced_tweets",
    "public_metrics",
    "note_tweet",
    "__twarc",
}
_OWN_COORDINATES = {"lat", "latitude"}
_NOTICE_KEYS = {
    *("delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect"),
    *("warning", "info", "errors", "meta", "__twarc", "search_metadata", "cursor", "hitsTotal"),
}
_MAX_WRAPPERS = 3
_decode = msgspec.json.Decoder(Fields | list[Raw]).decode


@dataclass
class Table:
    rows: pl.DataFrame
    formats: set[str]
    other_records: int


def read(file: InputFile, batch_characters: int) -> Iterator[pl.DataFrame]:
    """Yield the file's posts as text columns."""
    formats: set[str] = set()
    owner = None
    # Posts are a twentieth of their JSON, so a batch of them takes several of those of text.
    for records in json_records.read(file, batch_characters * 4):
        found = table(records.texts, records.rows, records.lines)
        formats |= found.formats
        file.findings.format = ", ".join(sorted(formats - {_NOTICES}))
        file.findings.other_records += found.other_records
        if _ARCHIVE in found.formats and len(found.rows):
            # An archive's tweets name no author, but they all have the same one.
            owner = owner or f"the author of {found.rows['id'][0]}"
            found.rows = found.rows.with_columns(pl.col("author").fill_null(owner))
        yield found.rows


def table(texts: Sequence[bytes | str], rows: list[int], lines: list[int]) -> Table:
    """Return a row for each post in these records, and for each record that cannot be read."""
    formats: set[str] = set()
    found = [_rows(text, formats) for text in texts]
    posts = [row for some in found for row in some]
    cells = zip(*map(msgspec.structs.astuple, posts), strict=True) if posts else None
    schema = dict.fromkeys(Row.__struct_fields__, pl.String)
    frame = pl.DataFrame(cells and list(cells), schema, orient="col")
    owners = [n for n, some in enumerate(found) for _ in some]
    frame = frame.with_columns(
        row=pl.Series([rows[n] for n in owners], dtype=pl.Int64),
        line=pl.Series([lines[n] for n in owners], dtype=pl.Int64),
        lang=pl.col("lang").str.to_lowercase().str.replace(r"[-_].*", "").replace("und", None),
    )
    return Table(frame, formats, found.count([]))


def is_known(text: str) -> bool:
    formats: set[str] = set()
    _rows(text, formats)
    return bool(formats)


def _rows(text: bytes | str, formats: set[str]) -> list[Row]:
    record = text.encode(errors="replace") if isinstance(text, str) else text
    try:
        try:
            return _unwrapped(record, formats, _MAX_WRAPPERS)
        except msgspec.DecodeError:
            return _unwrapped(json_records.mended(record), formats, _MAX_WRAPPERS)
    except (ValueError, RecursionError) as error:
        return [_unread(record, json_records.explain(error))]


def _unwrapped(record: bytes | Raw, formats: set[str], levels: int) -> list[Row]:
    try:
        fields = _decode(record)
        if isinstance(fields, dict) and (reader := _reader(fields)):
            formats.add(_NAMES[reader])
            return reader(record)
    except msgspec.ValidationError as error:
        return [_unread(record, f"not a sound post ({error})")]
    if isinstance(fields, list) and levels:
        return [row for item in fields for row in _unwrapped(item, formats, levels - 1)]
    if isinstance(fields, dict):
        for key in _WRAPPERS:
            if levels and _starts(fields, key) == b"{" and key == "tweet":
                formats.add(_ARCHIVE)
                return twitter.tweet(fields[key])
            if levels and _starts(fields, key) in (b"{", b"["):
                return _unwrapped(fields[key], formats, levels - 1)
        if fields and fields.keys() <= _NOTICE_KEYS:
            formats.add(_NOTICES)
            return []
    return [_unread(record, "not a post of Twitter, X, Bluesky or Mastodon")]


def _reader(fields: Fields) -> Reader | None:
    """Return none for a plain object, even one that borrows some of a network's names."""
    if "created_at" in fields:
        if not _OWN_COORDINATES.isdisjoint(fields):
            return None
        if "content" in fields and _starts(fields, "account") == b"{":
            return mastodon.status
        if not _V2_KEYS.isdisjoint(fields):
            return twitter.post
        if "author_id" in fields and b"{" in (_starts(fields, "geo"), _starts(fields, "author")):
            return twitter.post
        is_nested = _starts(fields, "user") == b"{" or _starts(fields, "entities") == b"{"
        if is_nested and ("text" in fields or "full_text" in fields):
            return twitter.post if "author_id" in fields else twitter.tweet
    if "data" in fields and (
        "includes" in fields or b"result_count" in bytes(fields.get("meta", b""))
    ):
        return twitter.page
    if ("did" in fields and ("time_us" in fields or "seq" in fields or "commit" in fields)) or (
        _starts(fields, "payload") == b"{"
    ):
        return bluesky.event
    if "uri" in fields and "record" in fields:
        return bluesky.view
    return None


def _starts(fields: Fields, key: str) -> bytes:
    return bytes(memoryview(fields[key])[:1]) if key in fields else b""


def _unread(record: bytes | Raw, problem: str) -> Row:
    start = bytes(memoryview(record)[: limits.FIELD_CHARACTERS])
    return Row(problem=problem[:200], unread=start.decode(errors="replace").strip())
