import gzip
import socket

import pytest

from detection.core.errors import UserError
from detection.sources.http import guard, web
from detection.sources.http.guard import PrivateAddressError, WebError
from tests.local_server import serving


@pytest.fixture
def server():
    with serving(lambda request: (200, {}, b"hello")) as server:
        yield server


def redirecting(to, status=302):
    return serving(lambda request: (status, {"Location": to}, b""))


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_a_private_address_is_refused_however_it_is_spelt(server, host):
    with pytest.raises(PrivateAddressError, match="--allow-host"):
        web.request("GET", f"http://{host}:{server.server_port}/", allowed_hosts=[])
    assert not server.requests


def test_an_allowed_host_is_reached(server):
    for allowed in ("127.0.0.1", server.host):
        assert web.request("POST", server.url, allowed_hosts=[allowed], body=b"x").body == b"hello"
    assert server.requests[0].body == b"x"


def test_a_redirect_is_checked_too(server):
    with redirecting(server.url) as first, pytest.raises(PrivateAddressError):
        web.request("GET", first.url, allowed_hosts=[first.host])
    assert not server.requests


def test_a_token_does_not_follow_a_redirect_to_another_host_and_a_post_follows_none(server):
    options = {"allowed_hosts": ["127.0.0.1"], "headers": {"Authorization": "Bearer t"}}
    with redirecting(server.url, 307) as first:
        assert web.request("POST", first.url, **options).status == 307
        assert web.request("GET", first.url, **options).status == 200
    assert [request.headers["Authorization"] for request in server.requests] == [None]


@pytest.mark.parametrize(("to", "cause"), [("/", "redirects"), ("ftp://127.0.0.1/", "not an http")])
def test_a_redirect_that_leads_nowhere_is_named(to, cause):
    with redirecting(to) as first, pytest.raises(WebError, match=cause):
        web.request("GET", first.url, allowed_hosts=[first.host])


def test_the_name_is_looked_up_once_and_sent_as_the_host(server, monkeypatch):
    look_up, asked = socket.getaddrinfo, []

    def to_loopback(host, *args, **options):
        asked.append(host)
        return look_up("127.0.0.1", *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", to_loopback)
    host = f"news.test:{server.server_port}"
    web.request("GET", f"http://{host}/", allowed_hosts=["news.test"])
    assert asked.count(b"news.test") + asked.count("news.test") == 1
    assert server.requests[0].headers["Host"] == host


def test_a_proxy_is_used_and_is_no_way_round_the_check(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url)
    monkeypatch.setenv("no_proxy", "")
    with serving(lambda request: (200, {}, b"direct")) as target:
        with pytest.raises(PrivateAddressError):
            web.request("GET", target.url, allowed_hosts=[])
        assert web.request("GET", target.url, allowed_hosts=[target.host]).body == b"hello"


def test_the_size_cap_counts_unpacked_bytes():
    packed = gzip.compress(b" " * 100_000)
    with serving(lambda request: (200, {"Content-Encoding": "gzip"}, packed)) as server:
        reply = web.request("GET", server.url, allowed_hosts=[server.host], max_bytes=1_000)
    assert len(reply.body) == 1_001


@pytest.mark.parametrize("address", ["", "file:///a", "http://", "http://a:99999/", "http://a\0b/"])
def test_only_web_addresses_are_taken(address):
    with pytest.raises(WebError, match="not an http"):
        guard.parse(address)


@pytest.mark.parametrize(
    ("text", "entry"),
    [
        (" Intranet. ", "intranet"),
        ("10.0.0.5:80", "10.0.0.5:80"),
        ("https://intranet:8443/feed", "intranet:8443"),
        ("[::1]:8000", "[::1]:8000"),
    ],
)
def test_an_allowed_host_has_one_spelling(text, entry):
    assert guard.host_entry(text) == entry


def test_an_allowed_host_must_be_a_host():
    with pytest.raises(UserError, match="is not a host"):
        guard.host_entry("a:b")
