"""A connection goes to a checked address, and the certificate must still fit the host's name."""

import shutil
import ssl
import subprocess
import threading

import pytest
from websockets.sync.server import serve

from detection.sources.http import guard, sockets, web
from detection.sources.live.delivery import Service
from tests.local_server import serving

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
ALLOWED = ["localhost", "127.0.0.1"]


@pytest.fixture
def tls(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    make = "openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=test"
    where = ["-addext", "subjectAltName=DNS:localhost", "-keyout", key, "-out", certificate]
    subprocess.run([*make.split(), *where], check=True, capture_output=True)
    monkeypatch.setattr(web, "tls_context", lambda: ssl.create_default_context(cafile=certificate))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


def test_https(tls):
    with serving(lambda request: (200, {}, b"hello"), tls) as server:
        named = f"https://localhost:{server.server_port}"
        assert web.request("GET", named, allowed_hosts=ALLOWED).body == b"hello"
        with pytest.raises(guard.WebError, match="certificate"):
            web.request("GET", f"https://{server.host}", allowed_hosts=ALLOWED)


def test_a_secure_socket(tls):
    def first_frame(host):
        url = guard.parse(f"https://{host}:{server.socket.getsockname()[1]}")
        with sockets.connected(Service("", ALLOWED), url, []) as connection:
            return connection.recv(30)

    with serve(lambda connection: connection.send("hello"), "127.0.0.1", 0, ssl=tls) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        assert first_frame("localhost") == "hello"
        with pytest.raises(guard.WebError, match="certificate"):
            first_frame("127.0.0.1")
