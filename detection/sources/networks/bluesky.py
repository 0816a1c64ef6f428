"""Bluesky: Jetstream's events, in both versions, and the API's views of posts."""

import msgspec
from msgspec import Raw

from detection.sources.networks.row import JsonPart, Row

POSTS = "app.bsky.feed.post"


class _Record(JsonPart):
    text: str | None = None
    created_at: str | None = msgspec.field(name="createdAt", default=None)
    langs: list[str] | None = None


class _Account(JsonPart):
    status: str | None = None


class _Commit(JsonPart):
    did: str = ""
    operation: str = ""
    collection: str = ""
    rkey: str = ""
    record: Raw = Raw()
    account: _Account | None = None


class _Event(_Commit):
    """Version 1 has a `commit` and version 2 a `payload`, which some tools save by itself."""

    commit: _Commit | None = None
    payload: _Commit | None = None


class _View(JsonPart):
    uri: str
    record: _Record


_decode_event = msgspec.json.Decoder(_Event).decode
_decode_record = msgspec.json.Decoder(_Record).decode
_decode_view = msgspec.json.Decoder(_View).decode


def post_uri(did: str, rkey: str) -> str:
    return f"at://{did}/{POSTS}/{rkey}"


def event(record: bytes | Raw) -> list[Row]:
    """An update is no new post."""
    found = _decode_event(record)
    commit = found.commit or found.payload or found
    did = commit.did or found.did
    if commit.account and commit.account.status == "deleted":
        return [Row(withdraws=did)]
    if commit.collection != POSTS or commit.operation not in ("create", "delete"):
        return []
    if commit.operation == "delete":
        return [Row(withdraws=post_uri(did, commit.rkey))]
    return [_row(post_uri(did, commit.rkey), did, _decode_record(commit.record))]


def view(record: bytes | Raw) -> list[Row]:
    found = _decode_view(record)
    return [_row(found.uri, found.uri.removeprefix("at://").partition("/")[0], found.record)]


def _row(uri: str, did: str, record: _Record) -> Row:
    lang = ",".join(record.langs) if record.langs else None
    return Row(id=uri, created_at=record.created_at, text=record.text, author=did, lang=lang)
