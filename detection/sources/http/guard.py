"""Keeping addresses that users enter away from private networks."""

import socket
from collections.abc import Collection
from urllib.request import getproxies, proxy_bypass

import httpx

from detection.core.addresses import is_public
from detection.core.errors import UserError

_PORTS = {"http": 80, "https": 443}


class WebError(UserError):
    """A request that failed. The message names the host at most, since a URL can hold a secret."""


class PrivateAddressError(WebError):
    pass


def parse(address: str) -> httpx.URL:
    try:
        url = httpx.URL(address.strip())
        is_web = url.scheme in _PORTS and url.host and 0 < port(url) < 2**16
    except (httpx.InvalidURL, UnicodeError):
        is_web = False
    if not is_web:
        raise WebError("not an http(s) address")
    return url


def port(url: httpx.URL) -> int:
    return _PORTS[url.scheme] if url.port is None else url.port


def host_entry(text: str) -> str:
    """Return `host` or `host:port` as the list of allowed hosts holds it. A URL will do too."""
    try:
        url = parse(text if "://" in text else f"http://{text.strip()}")
    except WebError as error:
        raise UserError(f"{text!r} is not a host, such as intranet or 10.0.0.5:8080") from error
    bare, with_port = _entries(url)
    return with_port if url.port or f":{port(url)}" in text else bare


def resolve(url: httpx.URL, allowed_hosts: Collection[str]) -> list[str]:
    """Return the host's IP addresses, checked. Connect to these: a second look-up may differ."""
    try:
        found = socket.getaddrinfo(url.raw_host, port(url), type=socket.SOCK_STREAM)
    except OSError as error:
        raise WebError(f"the host {url.host} was not found") from error
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not _is_allowed(url, allowed_hosts) and not all(map(is_public, addresses)):
        raise PrivateAddressError(
            f"{url.host} is a private address; an admin can allow it on the Feeds page, or with "
            f"`eventsite feeds --allow-host {url.netloc.decode()}`"
        )
    return addresses


def check(address: str, allowed_hosts: Collection[str]) -> None:
    """Refuse a bad or private address as it is entered. One not found now is checked when used."""
    url = parse(address)
    try:
        resolve(url, allowed_hosts)
    except PrivateAddressError:
        raise
    except WebError:
        return


def proxy_for(url: httpx.URL, allowed_hosts: Collection[str]) -> str | None:
    """Return the environment's proxy for the address, if any, once the host has been checked."""
    proxy = getproxies().get(url.scheme)
    if not proxy or proxy_bypass(url.host):
        return None
    if not _is_allowed(url, allowed_hosts):
        resolve(url, ())
    return proxy if "://" in proxy else f"http://{proxy}"


def _is_allowed(url: httpx.URL, allowed_hosts: Collection[str]) -> bool:
    return any(entry in allowed_hosts for entry in _entries(url))


def _entries(url: httpx.URL) -> tuple[str, str]:
    host = url.copy_with(port=None).netloc.decode().rstrip(".")
    return host, f"{host}:{port(url)}"
