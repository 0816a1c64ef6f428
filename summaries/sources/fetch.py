"""Fetching a feed, unless it is as it was."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from detection.core.errors import UserError
from detection.sources.http import web
from detection.sources.http.guard import WebError
from summaries.sources.feeds import MAX_BYTES

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}


@dataclass(frozen=True)
class Download:
    data: bytes
    headers: dict[str, str]
    conditions: dict[str, str]  # For the next fetch.


def fetch(
    url: str,
    name: str,
    *,
    allowed_hosts: Collection[str],
    conditions: Mapping[str, str],
    deadline_seconds: float = web.DEADLINE_SECONDS,
) -> Download | None:
    """Return the feed, cut off just past `MAX_BYTES`, or None if it has not changed."""
    try:
        reply = web.request(
            "GET",
            url,
            allowed_hosts=allowed_hosts,
            headers=conditions,
            deadline_seconds=deadline_seconds,
            max_bytes=MAX_BYTES,
        )
    except WebError as error:
        raise UserError(f"{name}: {error}") from error
    if reply.status == 304 and conditions:
        return None
    if reply.status != 200:
        raise UserError(f"{name}: the server answered {reply.status}")
    # The final address is the base of relative links; the type may name the encoding.
    content_type = reply.headers.get("content-type", "application/xml")
    given = {asked: reply.headers.get(header, "") for header, asked in _CONDITIONS.items()}
    return Download(
        reply.body,
        {"content-location": reply.url, "content-type": content_type},
        {asked: value for asked, value in given.items() if value and value.isascii()},
    )
