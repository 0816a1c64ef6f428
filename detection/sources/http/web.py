"""HTTP requests that no server can hold up, swamp, or steer to a private address."""

import asyncio
from collections.abc import Collection, Mapping
from contextlib import aclosing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache

import httpx

from detection.sources.http import guard
from detection.sources.http.guard import WebError

DEADLINE_SECONDS = 30.0
MAX_BYTES = 20_000_000
MAX_REDIRECTS = 5
CONNECT_SECONDS = 10.0
USER_AGENT = "eventsite"

tls_context = cache(httpx.create_ssl_context)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: httpx.Headers
    body: bytes
    url: str  # After redirects, and without any password.


def retry_after(headers: Mapping[str, str], now: datetime) -> datetime | None:
    """Return the time that `Retry-After` gives, in seconds or as a date (RFC 9110, 10.2.3)."""
    with suppress(ValueError, OverflowError):
        if (after := headers.get("retry-after", "")).isdigit():
            return now + timedelta(seconds=int(after))
        time = parsedate_to_datetime(after)
        return time if time.tzinfo else time.replace(tzinfo=UTC)
    return None


def request(
    method: str,
    address: str,
    *,
    allowed_hosts: Collection[str],
    headers: Mapping[str, str] | None = None,
    body: bytes | None = None,
    deadline_seconds: float = DEADLINE_SECONDS,
    max_bytes: int = MAX_BYTES,
) -> Reply:
    """Return the answer, whatever its status, or raise `WebError`. Only GET follows redirects.

    The deadline covers everything. The body is cut off just past `max_bytes`.
    """
    sent = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip", **(headers or {})}
    first = httpx.Request(method, guard.parse(address), headers=sent, content=body)
    first.extensions["timeout"] = {"connect": CONNECT_SECONDS}
    try:
        exchange = _exchange(first, allowed_hosts, max_bytes)
        return asyncio.run(asyncio.wait_for(exchange, deadline_seconds))
    except TimeoutError as error:
        raise WebError(f"no whole answer within {deadline_seconds:g} s") from error
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise WebError(f"could not be reached ({str(error) or type(error).__name__})") from error


async def _exchange(
    request: httpx.Request, allowed_hosts: Collection[str], max_bytes: int
) -> Reply:
    for _ in range(MAX_REDIRECTS + 1):
        async with (
            httpx.AsyncClient(transport=_CheckedTransport(allowed_hosts)) as client,
            aclosing(await client.send(request, stream=True)) as response,
        ):
            if request.method != "GET" or not response.next_request:
                body = await _read(response, max_bytes)
                url = response.url.copy_with(userinfo=b"")
                return Reply(response.status_code, response.headers, body, str(url))
            request = response.next_request  # Without the credentials, if the host is another.
    raise WebError(f"more than {MAX_REDIRECTS} redirects")


async def _read(response: httpx.Response, max_bytes: int) -> bytes:
    if "," in response.headers.get("content-encoding", ""):
        raise WebError("the answer is compressed more than once")
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > max_bytes:
            break
    return bytes(body[: max_bytes + 1])


class _CheckedTransport(httpx.AsyncBaseTransport):
    """Sends one request to an address that was checked, under the host's own name."""

    def __init__(self, allowed_hosts: Collection[str]) -> None:
        self._allowed_hosts = allowed_hosts

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url = guard.parse(str(request.url))
        proxy = await asyncio.to_thread(guard.proxy_for, url, self._allowed_hosts)
        send = httpx.AsyncHTTPTransport(verify=tls_context(), proxy=proxy).handle_async_request
        if proxy:
            return await send(request)
        *others, last = await asyncio.to_thread(guard.resolve, url, self._allowed_hosts)
        for address in others:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await send(_pinned(request, address))
        return await send(_pinned(request, last))


def _pinned(request: httpx.Request, address: str) -> httpx.Request:
    return httpx.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        stream=request.stream,
        extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
    )
