"""The site behind a real nginx, with the very settings that the manual gives."""

import os
import re
import shutil
import socket
import ssl
import subprocess
from contextlib import contextmanager

import httpx

from tests.end_to_end.browser import PASSWORD
from tests.end_to_end.conftest import ROOT
from tests.pages import form_on
from tests.programs import free_port, require, self_signed

TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


@contextmanager
def running(process):
    try:
        yield process
    finally:
        process.terminate()
        process.communicate(timeout=60)


def start_nginx(program, folder, ours_for_theirs):
    server = re.search("```nginx(.*?)```", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]
    for theirs, ours in ours_for_theirs.items():
        assert theirs in server
        server = server.replace(theirs, str(ours))
    paths = "".join(f"{name}_temp_path {name};" for name in TEMPORARY)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}"
        f"http {{ access_log off; {paths} {server} }}"
    )
    return subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"])


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def send(client, path, fields, **headers):
    form = form_on(client.get(path), path) | fields
    origin = str(client.base_url).rstrip("/")
    return client.post(path, data=form, headers={"Origin": origin} | headers)


def test_signing_in_and_the_limit_on_attempts_behind_https(installation, tmp_path):
    program = require(shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin"), "nginx")
    (certificate, key), outer, inner = self_signed(tmp_path, "localhost"), free_port(), free_port()
    site, trust = f"https://localhost:{outer}", ssl.create_default_context(cafile=certificate)
    local = {
        "listen 443": f"listen 127.0.0.1:{outer}",
        "/etc/ssl/events.pem": certificate,
        "/etc/ssl/events.key": key,
        ":8000": f":{inner}",
    }

    def client_at(address):
        transport = httpx.HTTPTransport(verify=trust, local_address=address)
        return httpx.Client(base_url=site, transport=transport, timeout=60, trust_env=False)

    def sign_in(client, password, **headers):
        return send(client, "/sign-in/", {"username": "boss", "password": password}, **headers)

    with (
        running(
            installation.start("serve", "--only", "web", "--port", inner, EVENTSITE_URL=site)
        ) as web,
        running(start_nginx(program, tmp_path, local)),
        client_at("127.0.0.1") as office,
        client_at("127.0.0.2") as stranger,
    ):
        link = next(line for line in web.stdout if "/first-admin/" in line)
        installation.wait_for(lambda: is_listening(outer))
        admin = {"username": "boss", "password1": PASSWORD, "password2": PASSWORD}
        assert send(office, link.split(site)[1].strip(), admin).status_code == 302
        office.cookies.clear()

        # Each guess claims another address, which the proxy must not pass on.
        guesses = [
            sign_in(stranger, "guess", **{"X-Forwarded-For": f"127.0.1.{n}"}) for n in range(5)
        ]
        assert [guess.status_code for guess in guesses] == [200] * 4 + [429]
        assert sign_in(stranger, PASSWORD).status_code == 429

        assert sign_in(office, PASSWORD).headers["Location"] == "/"
        assert {cookie.name for cookie in office.cookies.jar if cookie.secure} == {
            "eventsite_csrf",
            "eventsite_session",
        }
        page = send(office, "/tokens/", {"name": "mirror"})
        assert f"{site}/api/v1/events/" in page.text
        assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
