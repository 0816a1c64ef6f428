"""A local web server that stands in for news sites."""

import time
from contextlib import contextmanager

from tests.local_server import serving

MODIFIED = "Thu, 13 May 2021 09:30:00 GMT"


def rss(*titles, published="Thu, 13 May 2021 10:30:00 BST"):
    items = "".join(
        f"<item><title>{title}</title><link>/story/{n}</link><pubDate>{published}</pubDate></item>"
        for n, title in enumerate(titles)
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>'.encode()


def _drips():
    for _ in range(100):
        time.sleep(0.05)
        yield b" "


@contextmanager
def serving_feeds():
    def respond(request):
        tag = f'"{hash(server.feed)}"'
        headers = {"Content-Type": "application/rss+xml", "ETag": tag, "Last-Modified": MODIFIED}
        if request.headers["If-None-Match"] == tag:
            return 304, {}, b""
        return {
            "/moved": (301, {"Location": "/feed"}, b""),
            "/feed": (200, headers, server.feed),
            "/drip": (200, headers, _drips()),
            "/huge": (200, headers, (b" " * 1_000_000,) * 30),
        }.get(request.path, (404, {}, b""))

    with serving(respond) as server:
        server.feed = rss("First story")
        yield server
