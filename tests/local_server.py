"""A web server on loopback that answers with a test's own function."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: bytes

    def one(self, name, default=None):
        return self.query.get(name, [default])[0]


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, unquote(url.path), parse_qs(url.query), self.headers, body)
        self.server.requests.append(request)
        if not (answer := self.server.respond(request)):
            return  # Hangs up.
        status, headers, content = answer
        if isinstance(content, dict | list):
            content = json.dumps(content).encode()
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for chunk in [content] if isinstance(content, bytes) else content:
                self.wfile.write(chunk)

    do_GET = do_POST = do_PUT = answer  # noqa: N815

    def log_message(self, *args):
        pass


@contextmanager
def serving(respond, tls=None):
    """`respond(request)` returns the status, the headers, and bytes, JSON or chunks."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.host = f"127.0.0.1:{server.server_port}"
        server.url = f"http://{server.host}"
        server.respond, server.requests = respond, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
