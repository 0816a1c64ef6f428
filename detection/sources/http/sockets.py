"""WebSockets, to an address that was checked."""

import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

import httpx
from websockets import InvalidStatus, Subprotocol, WebSocketException
from websockets.sync.client import ClientConnection, reconnect

from detection.sources.http import guard, web
from detection.sources.http.guard import WebError
from detection.sources.live.delivery import RefusalError, Service

MAX_FRAME_BYTES = 4_000_000
_QUEUED_FRAMES = 1_024


@contextmanager
def connected(
    service: Service, url: httpx.URL, subprotocols: Sequence[str]
) -> Iterator[ClientConnection]:
    """Open the socket at an http(s) address, following no redirect. Failures are `WebError`s."""
    is_secure = url.scheme == "https"
    proxy = guard.proxy_for(url, service.allowed_hosts)
    try:
        with _Unredirected(
            str(url.copy_with(scheme="wss" if is_secure else "ws")),
            sock=None if proxy else _dial(url, service),
            proxy=proxy,
            ssl=web.tls_context() if is_secure else None,
            subprotocols=[Subprotocol(name) for name in subprotocols] or None,
            user_agent_header=web.USER_AGENT,
            open_timeout=service.patience_seconds,
            close_timeout=0,
            ping_interval=None,  # A server can answer pings and still send nothing.
            max_size=MAX_FRAME_BYTES,
            max_queue=_QUEUED_FRAMES,
        ) as connection:
            yield connection
    except InvalidStatus as error:
        answer = error.response
        headers = httpx.Headers(list(answer.headers.raw_items()))
        raise RefusalError(answer.status_code, headers, bytes(answer.body)) from error
    except (WebSocketException, OSError) as error:
        raise WebError(f"the connection failed ({error})") from error


class _Unredirected(reconnect):
    def process_redirect(self, exc: Exception) -> Exception:
        return exc


def _dial(url: httpx.URL, service: Service) -> socket.socket:
    *others, last = guard.resolve(url, service.allowed_hosts)
    for address in others:
        with suppress(OSError):
            return _blocking(address, guard.port(url))
    return _blocking(last, guard.port(url))


def _blocking(address: str, port: int) -> socket.socket:
    connection = socket.create_connection((address, port), web.CONNECT_SECONDS)
    connection.settimeout(None)
    return connection
