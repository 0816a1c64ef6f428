"""Fetching a feed, so that no server can hold up or swamp the job."""

import asyncio
from dataclasses import dataclass

import httpx

from detection.core.errors import UserError
from summaries.sources.feeds import MAX_BYTES

DEADLINE_SECONDS = 30.0


@dataclass(frozen=True)
class Download:
    data: bytes
    headers: dict[str, str]


def fetch(url: str, *, deadline_seconds: float = DEADLINE_SECONDS) -> Download:
    """Return the response, cut off just past `MAX_BYTES`. The deadline covers all of it."""
    try:
        return asyncio.run(asyncio.wait_for(_get(url), deadline_seconds))
    except TimeoutError as error:
        raise UserError(f"{url}: no whole answer within {deadline_seconds:g} s") from error
    except httpx.HTTPStatusError as error:
        raise UserError(f"{url}: the server answered {error.response.status_code}") from error
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        raise UserError(f"{url}: could not be fetched ({error})") from error


async def _get(url: str) -> Download:
    headers = {"User-Agent": "eventsite"}
    async with (
        httpx.AsyncClient(headers=headers, follow_redirects=True, timeout=None) as client,
        client.stream("GET", url) as response,
    ):
        response.raise_for_status()
        data = bytearray()
        async for chunk in response.aiter_bytes():
            data += chunk
            if len(data) > MAX_BYTES:
                break
        # The final address is the base of relative links; the type may name the encoding.
        content_type = response.headers.get("content-type", "application/xml")
        return Download(
            bytes(data), {"content-location": str(response.url), "content-type": content_type}
        )
