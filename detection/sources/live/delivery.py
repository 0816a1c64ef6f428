"""What every network's follower hands over, and how it fails."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple, TypeVar

import httpx
import msgspec
import polars as pl

from detection.core.errors import printable
from detection.sources.http import web
from detection.sources.http.guard import WebError
from detection.sources.posts.batch import read_records
from detection.sources.tables.times import INSTANT

T = TypeVar("T")
Cursor = dict[str, Any]


class Missed(NamedTuple):
    start: datetime
    stop: datetime
    reason: str


@dataclass(frozen=True)
class Delivery:
    """Stored in one transaction, so the cursor is never ahead of the posts or behind them."""

    cursor: Cursor = field(default_factory=dict)  # The entries that have changed.
    posts: pl.DataFrame | None = None  # From `read_posts`.
    first_time: datetime | None = None  # Where coverage starts, if this is the first delivery.
    complete_to: datetime | None = None
    missed: Missed | None = None
    deleted: Sequence[str] = ()
    deleted_authors: Sequence[str] = ()
    voided_authors: Sequence[str] = ()  # Their earlier posts stand only if they come again.
    billed: int = 0


def read_posts(
    records: Sequence[bytes],
    seen_at: Sequence[datetime],
    is_replay: Sequence[bool],
    *,
    now: datetime,
    **more: pl.Series,
) -> pl.DataFrame:
    """Return the records' posts, each with when the network saw it and whether it came before."""
    posts = read_records(records, now=now)
    about = pl.DataFrame(
        {
            "seen_at": pl.Series(seen_at, dtype=INSTANT),
            "is_replay": pl.Series(is_replay, dtype=pl.Boolean),
            **more,
        }
    )
    return posts.hstack(about[posts["row"] - 1])


class RefusalError(WebError):
    """A service's answer that was not the one wanted."""

    def __init__(self, status: int, headers: Mapping[str, str], body: bytes) -> None:
        self.status = status
        self.retry_at = _retry_time(headers) if status in (429, 503) else None
        causes = {401: "a token is missing or was refused", 429: "rate limited"}
        said = "; ".join(filter(None, (causes.get(status), _explanation(body))))
        super().__init__(f"the server answered {status}" + (f" ({said})" if said else ""))


@dataclass(frozen=True)
class Service:
    url: str
    allowed_hosts: Collection[str]
    token: str = field(default="", repr=False)
    patience_seconds: float = web.DEADLINE_SECONDS  # For an answer, or for a socket's next frame.

    def ask(self, path: str, shape: type[T], *, post: object = None, **params: Any) -> T:
        """Return the service's JSON answer in this shape."""
        address = str(httpx.URL(self.url + path).copy_merge_params(params))
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if post is None:
            return decode(self.send("GET", address, headers), shape)
        headers["Content-Type"] = "application/json"
        return decode(self.send("POST", address, headers, msgspec.json.encode(post)), shape)

    def send(
        self, method: str, address: str, headers: Mapping[str, str], body: bytes | None = None
    ) -> bytes:
        reply = web.request(
            method,
            address,
            allowed_hosts=self.allowed_hosts,
            headers=headers,
            body=body,
            deadline_seconds=self.patience_seconds,
        )
        if reply.status // 100 != 2:
            raise RefusalError(reply.status, reply.headers, reply.body)
        return reply.body


def decode(data: bytes, shape: type[T]) -> T:
    try:
        return msgspec.json.decode(data, type=shape)
    except (ValueError, RecursionError) as error:
        raise WebError(f"the answer is not in the service's format ({error})") from error


def _retry_time(headers: Mapping[str, str]) -> datetime | None:
    """Read the standard header, X's epoch seconds or Mastodon's ISO 8601."""
    if asked := web.retry_after(headers, datetime.now(UTC)):
        return asked
    with suppress(ValueError, OverflowError, OSError):
        if reset := headers.get("x-rate-limit-reset"):
            return datetime.fromtimestamp(int(reset), UTC)
        if reset := headers.get("x-ratelimit-reset"):
            return datetime.fromisoformat(reset).astimezone(UTC)
    return None


class _Problem(msgspec.Struct):
    error: str = ""
    message: str = ""
    detail: str = ""
    errors: list["_Problem"] = []


def _explanation(body: bytes) -> str:
    with suppress(WebError):
        problem = decode(body, _Problem)
        problem = problem.errors[0] if problem.errors else problem
        return printable(problem.error or problem.message or problem.detail)[:200]
    return ""
