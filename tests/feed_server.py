"""A local web server that stands in for news sites."""

import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def rss(*titles, published="Thu, 13 May 2021 10:30:00 BST"):
    items = "".join(
        f"<item><title>{title}</title><link>/story/{n}</link><pubDate>{published}</pubDate></item>"
        for n, title in enumerate(titles)
    )
    return f'<?xml version="1.0"?><rss version="2.0"><channel>{items}</channel></rss>'.encode()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/moved":
            self.send_response(301)
            self.send_header("Location", "/feed")
            self.end_headers()
            return
        self.send_response(200 if self.path in ("/feed", "/drip", "/huge") else 404)
        self.send_header("Content-Type", "application/rss+xml")
        self.end_headers()
        with suppress(ConnectionError):
            if self.path == "/feed":
                self.wfile.write(self.server.feed)
            for _ in range({"/drip": 100, "/huge": 30}.get(self.path, 0)):
                self.wfile.write(b" " * (1_000_000 if self.path == "/huge" else 1))
                time.sleep(0.05 if self.path == "/drip" else 0)

    def log_message(self, *args):
        pass


@contextmanager
def serving_feeds():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.feed = rss("First story")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
