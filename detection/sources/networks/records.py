"""Recognising each JSON record by its keys, so that a file may mix networks and pages."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
import polars as pl
from msgspec import Raw

from detection.sources.files import limits
from detection.sources.networks import bluesky, mastodon, twitter
from detection.sources.networks.row import Row
from detection.sources.tables import json_records

Fields = dict[str, Raw]
Reader = Callable[[bytes | Raw], list[Row]]

ARCHIVE = "Twitter account archive"
_NAMES: dict[Reader, str] = {
    twitter.tweet: "Twitter API v1.1",
    twitter.archived: ARCHIVE,
    twitter.post: "X API v2 posts",
    twitter.page: "X API v2 pages",
    twitter.notice: "",
    bluesky.event: "Bluesky Jetstream",
    bluesky.view: "Bluesky post views",
    mastodon.status: "Mastodon statuses",
}
_WRAPPERS = ("post", "posts", "feed", "statuses", "results", "data")
_MAX_WRAPPERS = 3
_V2_KEYS = {
    "edit_history_tweet_ids",
    "referenced_tweets",
    "public_metrics",
    "note_tweet",
    *("edit_history_post_ids", "referenced_posts", "note_post"),
    "__twarc",
}
_NOTICE_KEYS = {
    *("delete", "limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect"),
    *("warning", "info", "errors", "meta", "__twarc"),
}
_decode = msgspec.json.Decoder(Fields | list[Raw]).decode


@dataclass
class Table:
    rows: pl.DataFrame  # One for each post, and for each record that cannot be read.
    formats: set[str]
    withdrawn: list[str]  # Posts and authors that the records say are deleted or replaced.
    other_records: int


def table(texts: Sequence[bytes | str], rows: list[int], lines: list[int]) -> Table:
    """Return the records' posts as text columns, with each record's `row` and `line`."""
    formats: set[str] = set()
    found = [_rows(text, formats) for text in texts]
    cells = [msgspec.structs.astuple(row) for some in found for row in some]
    schema = dict.fromkeys(Row.__struct_fields__, pl.String)
    owners = [n for n, some in enumerate(found) for _ in some]
    frame = pl.DataFrame(list(zip(*cells, strict=True)), schema, orient="col").with_columns(
        row=pl.Series([rows[n] for n in owners], dtype=pl.Int64),
        line=pl.Series([lines[n] for n in owners], dtype=pl.Int64),
        lang=pl.col("lang")
        .str.to_lowercase()
        .str.replace_all(r"[-_][^,]*", "")
        .replace("und", None),
    )
    withdrawn = " ".join(frame["withdraws"].drop_nulls()).split()
    posts = frame.filter(pl.col("withdraws").is_null() | pl.col("id").is_not_null())
    return Table(posts, formats - {""}, withdrawn, len(texts) - posts["row"].n_unique())


def is_known(text: bytes) -> bool:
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
            return read_leniently(reader, record)
    except msgspec.ValidationError as error:
        return [_unread(record, f"not a sound post ({error})")]
    if levels and isinstance(fields, list):
        return [row for item in fields for row in _unwrapped(item, formats, levels - 1)]
    if levels and isinstance(fields, dict):
        for key in _WRAPPERS:
            if _starts(fields, key) in (b"{", b"["):
                return _unwrapped(fields[key], formats, levels - 1)
    return [_unread(record, "not a post of Twitter, X, Bluesky or Mastodon")]


def read_leniently(reader: Reader, record: bytes | Raw) -> list[Row]:
    """R writes a missing value of any type as `{}` or `[]`."""
    try:
        return reader(record)
    except msgspec.ValidationError:
        filled = json.loads(
            bytes(record),
            object_hook=lambda one: {k: v for k, v in one.items() if v not in ({}, [])},
        )
        return reader(msgspec.json.encode(filled))


def _reader(fields: Fields) -> Reader | None:
    if "created_at" in fields:
        return _post_reader(fields)
    if _is_object(fields, "tweet"):
        return twitter.archived
    if "includes" in fields or ("meta" in fields and b"result_count" in bytes(fields["meta"])):
        return twitter.page
    if "did" in fields and not fields.keys().isdisjoint(("time_us", "seq", "commit")):
        return bluesky.event
    if _is_object(fields, "payload") and b'"did"' in bytes(fields["payload"]):
        return bluesky.event
    if "uri" in fields and "record" in fields:
        return bluesky.view
    return twitter.notice if fields and fields.keys() <= _NOTICE_KEYS else None


def _post_reader(fields: Fields) -> Reader | None:
    """Return none for a plain object, even one that borrows some of a network's names."""
    if "lat" in fields or "latitude" in fields:
        return None
    if "content" in fields and _is_object(fields, "account"):
        return mastodon.status
    if "text" not in fields and "full_text" not in fields:
        return None
    if not _V2_KEYS.isdisjoint(fields):
        return twitter.post
    if "author_id" in fields:
        is_nested = any(_is_object(fields, key) for key in ("geo", "author", "entities"))
        return twitter.post if is_nested else None
    return twitter.tweet if _is_object(fields, "user") or _is_object(fields, "entities") else None


def _is_object(fields: Fields, key: str) -> bool:
    return _starts(fields, key) == b"{"


def _starts(fields: Fields, key: str) -> bytes:
    return bytes(memoryview(fields[key])[:1]) if key in fields else b""


def _unread(record: bytes | Raw, problem: str) -> Row:
    start = bytes(memoryview(record)[: limits.FIELD_CHARACTERS])
    return Row(problem=problem[:200], unread=start.decode(errors="replace").strip())
