"""Polling a Mastodon instance's public or hashtag timelines, and asking after stored posts."""

from collections.abc import Generator, Iterator, Sequence
from datetime import datetime, timedelta
from typing import Annotated, Any
from urllib.parse import quote

import msgspec
import polars as pl

from detection.sources.http.guard import WebError
from detection.sources.live.delivery import (
    Cursor,
    Delivery,
    Missed,
    RefusalError,
    Service,
    decode,
    read_posts,
)
from detection.sources.tables.bad_rows import flag

PAGE = 40
LOOKUP_PAGE = 20
# An instance allows each address or user 300 requests with `min_id` in 15 minutes. Some are spared.
PAGES_A_MINUTE = 18
# A status can show up just after one with a later id, so each poll reads this many again.
OVERLAP_POSTS = 10
# After a shorter break, posts that are not there any more were deleted, not expired.
LONG_BREAK = timedelta(hours=1)


class _Account(msgspec.Struct):
    bot: bool | None = None
    noindex: bool | None = None
    indexable: bool | None = None


class _Status(msgspec.Struct):
    id: Annotated[str, msgspec.Meta(pattern=r"^\w{1,64}$")]
    account: _Account
    raw: bytes = b""


class _Configuration(msgspec.Struct):
    timelines_access: dict[str, dict[str, str]] = {}


class _Instance(msgspec.Struct):
    configuration: _Configuration


def poll(
    service: Service,
    hashtags: Sequence[str],
    cursor: Cursor,
    complete_to: datetime | None,
    *,
    now: datetime,
) -> Generator[Delivery]:
    """Yield every page since the cursor, which holds each timeline's latest ids, oldest first."""
    is_empty = True
    for timeline in [f"tag/{quote(tag, safe='')}" for tag in hashtags] or ["public"]:
        for delivery in _pages(service, timeline, cursor.get(timeline), complete_to, now):
            is_empty &= delivery.posts is None
            yield delivery
    if is_empty:
        _refuse_if_disabled(service, hashtags)
    yield Delivery(first_time=now, complete_to=now)


def _pages(
    service: Service,
    timeline: str,
    known: list[str] | None,
    complete_to: datetime | None,
    now: datetime,
) -> Iterator[Delivery]:
    """Start with the latest page, or go forward with `min_id`: `since_id` skips the middle."""
    after = None if known is None else known[0] if known else "0"
    page, known = _oldest_first(service, timeline, after), known or []
    has_overlap = len(known) == OVERLAP_POSTS
    if not page and not known:
        yield Delivery({timeline: []})
    while page:
        posts = _posts(page, [status.id in known for status in page], now)
        known = sorted({*known, *(status.id for status in page)}, key=_order)[-OVERLAP_POSTS:]
        missed = _expired(posts, complete_to) if has_overlap else None
        yield Delivery({timeline: known}, posts, first_time=now, missed=missed)
        # A busy timeline never runs out.
        if len(page) < PAGE and (posts["created_at"] >= now.replace(microsecond=0)).any():
            return
        page, has_overlap = _oldest_first(service, timeline, page[-1].id), False


def _oldest_first(service: Service, timeline: str, after: str | None) -> list[_Status]:
    paging = {"limit": PAGE} | ({"min_id": after} if after else {})
    try:
        page = _page(service, f"/api/v1/timelines/{timeline}", **paging)[::-1]
    except RefusalError as refusal:
        if refusal.status == 404 and timeline != "public":  # Nobody has used the hashtag yet.
            return []
        raise
    if page and after and _order(page[-1].id) <= _order(after):
        raise WebError("the instance does not page forward with min_id")
    return page


def _expired(first_page: pl.DataFrame, complete_to: datetime | None) -> Missed | None:
    """If none of the overlap is left after a long break, the instance has dropped old posts."""
    oldest = first_page["seen_at"].min()
    if not (complete_to and isinstance(oldest, datetime)) or first_page["is_replay"].any():
        return None
    reason = "the instance no longer had these posts"
    return Missed(complete_to, oldest, reason) if oldest - complete_to > LONG_BREAK else None


def _refuse_if_disabled(service: Service, hashtags: Sequence[str]) -> None:
    """A disabled timeline answers as a quiet one does. Since 4.5, an instance says which it is."""
    if hashtags:
        access = service.ask("/api/v2/instance", _Instance).configuration.timelines_access
        levels = access.get("hashtag_feeds", {"local": "public"}).values()
        is_open = "public" in levels or bool(service.token and "authenticated" in levels)
    else:
        is_open = bool(_page(service, "/api/v1/timelines/public", limit=1))
    if not is_open:
        raise WebError("the instance has disabled this timeline, or shows it only with a token")


def look_up(service: Service, local_ids: Sequence[str], *, now: datetime) -> pl.DataFrame:
    """Return those of at most `LOOKUP_PAGE` statuses that are still there, as they now read."""
    try:
        page = _page(service, "/api/v1/statuses", **{"id[]": local_ids})
    except RefusalError as refusal:
        if refusal.status != 404:
            raise
        raise WebError("the instance is older than Mastodon 4.3") from refusal
    return _posts(page, [True] * len(page), now)


def _page(service: Service, path: str, **params: Any) -> list[_Status]:
    records = [bytes(raw) for raw in service.ask(path, list[msgspec.Raw], **params)]
    return [msgspec.structs.replace(decode(raw, _Status), raw=raw) for raw in records]


def _posts(page: list[_Status], is_replay: list[bool], now: datetime) -> pl.DataFrame:
    accounts = [status.account for status in page]
    unwanted = [bool(each.bot or each.noindex or each.indexable is False) for each in accounts]
    posts = read_posts(
        [status.raw for status in page],
        [now] * len(page),
        is_replay,
        now=now,
        local_id=pl.Series([status.id for status in page], dtype=pl.String),
        unwanted=pl.Series(unwanted, dtype=pl.Boolean),
    )
    # A timeline does not say when a status reached the instance.
    created_at = pl.when(pl.col("problem").is_null()).then("created_at")
    posts = posts.with_columns(seen_at=pl.min_horizontal(created_at, "seen_at"))
    return flag(posts, (pl.col("unwanted"), "a bot, or opted out of search"))


def _order(status_id: str) -> tuple[int, str]:
    """Ids are text, ordered by length and then by character."""
    return len(status_id), status_id
