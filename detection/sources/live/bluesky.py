"""Following Bluesky's Jetstream: v2 (`network.bsky.jetstream.subscribeEvents`), or v1.

v2 resumes at a sequence number, inclusive. Both resume at a time in microseconds, which a server
moves forward if it no longer has it. So a resumed stream begins with events already seen, and one
that does not has a gap.
"""

import time
from collections.abc import Generator, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, NamedTuple

import httpx
import msgspec
from websockets import ConnectionClosed
from websockets.sync.client import ClientConnection

from detection.sources.http import guard, sockets
from detection.sources.http.guard import WebError
from detection.sources.live.delivery import (
    Cursor,
    Delivery,
    Missed,
    RefusalError,
    Service,
    read_posts,
)
from detection.sources.networks.bluesky import post_uri

DEFAULT_URL = "https://jetstream.us-east.bsky.network"
V1_PATH = "/subscribe"
V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
COLLECTION = "app.bsky.feed.post"
OVERLAP = timedelta(seconds=5)
# The event at a sequence number may have been deleted since, but the next is never this far on.
SEQUENCE_SLACK = timedelta(seconds=60)
BATCH_FRAMES = 20_000
BATCH_BYTES = 32_000_000
# An inactive account's other states, such as `throttled`, hide nothing.
_GONE = (None, "deleted", "deactivated", "takendown", "suspended")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


class _Account(msgspec.Struct):
    active: bool = True
    status: str | None = None


class _Frame(msgspec.Struct):
    """v2 puts all of an event in `payload`; v1 puts the operation in `commit`."""

    payload: "_Frame | None" = None
    commit: "_Frame | None" = None
    account: _Account | None = None
    sync: dict[str, object] | None = None
    seq: int | None = None
    time: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    time_us: Annotated[int, msgspec.Meta(ge=0, le=10**16)] | None = None
    did: str = ""
    operation: str = ""
    collection: str = ""
    rkey: str = ""
    error: str = ""


class _Event(NamedTuple):
    raw: bytes
    body: _Frame
    time: datetime


_decode = msgspec.json.Decoder(_Frame).decode


def follow(
    service: Service, cursor: Cursor, complete_to: datetime | None, *, batch_seconds: float
) -> Generator[Delivery]:
    """Yield deliveries until the connection fails or falls silent, then raise `WebError`."""
    if sequence := cursor.get("seq"):
        try:
            yield from _follow(service, sequence, complete_to, batch_seconds)
        except RefusalError as refusal:
            if "CursorTooOld" not in str(refusal):
                raise
    yield from _follow(service, None, complete_to, batch_seconds)


def _follow(
    service: Service, sequence: int | None, complete_to: datetime | None, batch_seconds: float
) -> Iterator[Delivery]:
    microseconds = (complete_to - OVERLAP - _EPOCH) // _MICROSECOND if complete_to else None
    url, subprotocols = _address(service.url, sequence or microseconds)
    resumes_by = complete_to and complete_to + (SEQUENCE_SLACK if sequence else timedelta(0))
    with sockets.connected(service, url, subprotocols) as connection:
        for events in _batches(connection, service.patience_seconds, batch_seconds):
            missed = None
            if complete_to and resumes_by and events[0].time > resumes_by:
                missed = Missed(complete_to, events[0].time, "Jetstream no longer had these posts")
            delivery = _delivery(events, complete_to, missed)
            complete_to, resumes_by = delivery.complete_to, None
            yield delivery


def _address(base: str, position: int | None) -> tuple[httpx.URL, list[str]]:
    """With no `kinds`, account events come too."""
    resume = {"cursor": str(position)} if position else {}
    if base.endswith(V1_PATH):
        return guard.parse(base).copy_merge_params({"wantedCollections": COLLECTION, **resume}), []
    url = guard.parse(base.removesuffix(V2_PATH) + V2_PATH)
    return url.copy_merge_params({"collections": COLLECTION, **resume}), ["xrpc.v1.json"]


def _batches(
    connection: ClientConnection, silence_seconds: float, batch_seconds: float
) -> Iterator[list[_Event]]:
    while True:
        events: list[_Event] = []
        failure = None
        try:
            _fill(events, connection, silence_seconds, batch_seconds)
        except (ConnectionClosed, WebError) as error:
            failure = error
        if events:
            yield events
        if failure:
            raise failure


def _fill(
    events: list[_Event], connection: ClientConnection, silence_seconds: float, batch_seconds: float
) -> None:
    """Wait for one event, then take those that come in `batch_seconds`."""
    deadline, size = time.monotonic() + silence_seconds, 0
    with suppress(TimeoutError):
        while len(events) < BATCH_FRAMES and size < BATCH_BYTES:
            if (seconds_left := deadline - time.monotonic()) <= 0:
                break
            if event := _event(connection.recv(seconds_left, decode=False)):
                deadline = deadline if events else time.monotonic() + batch_seconds
                size += len(event.raw)
                events.append(event)
    if not events:
        raise WebError(f"the socket was silent for {silence_seconds:g} s")


def _event(raw: bytes) -> _Event | None:
    """Return None for an advisory frame, and for a damaged one, which a replay would not mend."""
    try:
        frame = _decode(raw)
    except (ValueError, RecursionError):
        return None
    if frame.error:
        raise WebError(f"the server ended the stream ({frame.error[:100]})")
    body = frame.payload or frame
    seen_at = _EPOCH + body.time_us * _MICROSECOND if body.time_us else body.time
    return _Event(raw, body, seen_at) if seen_at else None


def _delivery(events: list[_Event], before: datetime | None, missed: Missed | None) -> Delivery:
    """A `#sync`, which only v2 sends, voids all that came from its account before it."""
    created: list[_Event] = []
    deleted, gone, voided = [], [], []
    for event in events:
        body = event.body
        commit = body.commit or body
        if commit.collection == COLLECTION and commit.operation == "delete":
            deleted.append(post_uri(body.did, commit.rkey))
        elif commit.collection == COLLECTION:
            created.append(event)
        elif body.account and not body.account.active and body.account.status in _GONE:
            gone.append(body.did)
        elif body.sync is not None:
            voided.append(body.did)
            created = [earlier for earlier in created if earlier.body.did != body.did]
    before = before or _EPOCH
    return Delivery(
        cursor={"seq": None if events[-1].body.time_us else events[-1].body.seq},
        posts=read_posts(
            [event.raw for event in created],
            [event.time for event in created],
            [event.time <= before for event in created],
            now=datetime.now(UTC),
        ),
        first_time=events[0].time,
        complete_to=max(before, events[-1].time),
        missed=missed,
        deleted=deleted,
        deleted_authors=gone,
        voided_authors=voided,
    )
