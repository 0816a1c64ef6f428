"""The Compose file's commands and health checks, each in a home of its own, with two workers."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys

import httpx
import yaml

from tests.service.rig import ROOT, wait_for

SERVICES = yaml.safe_load((ROOT / "docker" / "compose.yaml").read_text())["services"]
PARTS = ("web", "worker", "worker", "beat", "collector")
ADMIN = {"username": "boss", "password1": "a long phrase 7", "password2": "a long phrase 7"}
PRODUCTION = {
    "EVENTSITE_URL": "https://events.example.org",
    "EVENTSITE_SECRET_KEY": "0123456789abcdef" * 4,
    "EVENTSITE_LOG_FORMAT": "json",
    "EVENTSITE_LOG_LEVEL": "info",
    "EVENTSITE_TRUSTED_PROXY": "*",
}


def start(rig, part, port):
    def here(words):
        return [word.replace("8000", port).replace("0.0.0.0", "127.0.0.1") for word in words]

    process = rig.start(*here(SERVICES[part]["command"]), **PRODUCTION)
    kind, *words = here(SERVICES[part]["healthcheck"]["test"])
    shell = ["sh", "-c", words[0].replace("$$", "$")]
    process.check = shell if kind == "CMD-SHELL" else [sys.executable, *words[1:]]
    return process


def is_healthy(process):
    env = os.environ | {"EVENTSITE_HOME": str(process.home)}
    return subprocess.run(process.check, env=env, capture_output=True).returncode == 0


def log(process):
    whole_lines = process.errors.read_text().split("\n")[:-1]
    return [json.loads(line) for line in whole_lines]


def submit(browser, path, **form):
    """Open a page and send its form. The cookies are for TLS only, so they go by hand."""

    def cookies():
        assert all(cookie.secure for cookie in browser.cookies.jar)
        return {"Cookie": "; ".join(f"{name}={value}" for name, value in browser.cookies.items())}

    browser.get(path, headers=cookies()).raise_for_status()
    proof = {
        "X-CSRFToken": browser.cookies["eventsite_csrf"],
        "Origin": PRODUCTION["EVENTSITE_URL"],
    }
    return browser.post(path, headers=cookies() | proof, **form)


def test_the_parts_work_together_and_two_workers_send_each_notice_once(rig):
    rig.reset(rig.history)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    web, *others = everything = [start(rig, part, port) for part in PARTS]
    workers = others[:2]
    wait_for(lambda: web.output.read_text(), *everything)
    for process in everything:
        wait_for(lambda process=process: is_healthy(process), *everything)

    link = httpx.URL(web.output.read_text().split()[-1])
    proxy = {"Host": link.host, "X-Forwarded-For": "192.0.2.7"}
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", headers=proxy, timeout=60) as browser:
        plain = browser.get("/", headers={"X-Forwarded-Proto": "http"})
        assert plain.headers["Location"] == "https://events.example.org/"
        assert submit(browser, link.path, data=ADMIN).status_code == 302
        upload = {"upload": rig.news.read_bytes()}
        preview = submit(browser, "/settings/posts/", files=upload).headers["Location"]
        assert submit(browser, preview, data={"store": ""}).is_redirect
    assert log(web)[-1]["client"] == "192.0.2.7"

    def both_have_worked():
        rig.ask_for("run_daily_cycle")
        rig.ask_for("send_notices")
        return all(any("succeeded" in line["message"] for line in log(w)) for w in workers)

    wait_for(both_have_worked, *everything)
    sent = "SELECT id::text FROM eventsite_notice WHERE sent_at IS NOT NULL"
    wait_for(lambda: len(rig.sql(sent)) == 4, *everything)
    assert sorted(rig.delivered()) == sorted(id for (id,) in rig.sql(sent))
    assert "https://events.example.org/events/" in rig.inbox.messages[0].get_content()

    for process in everything:
        process.terminate()
    for process in everything:
        assert process.wait(60) == 0
        assert [line for line in log(process) if line["level"] != "info"] == []
        assert {path.suffix for path in process.home.iterdir()} <= {".alive", ".lock"}


def test_no_secret_has_a_default_and_each_installation_makes_its_own(tmp_path):
    def make(name):
        (tmp_path / name).mkdir(exist_ok=True)
        script = shutil.copy(ROOT / "docker" / "make-secrets", tmp_path / name)
        status = subprocess.run([script], capture_output=True).returncode
        lines = (tmp_path / name / ".env").read_text().splitlines()[:3]
        return status, dict(line.split("=") for line in lines)

    (_, first), (_, second) = make("first"), make("second")
    assert len({*first.values(), *second.values()}) == 6
    assert make("first") == (1, first)
    assert (tmp_path / "first" / ".env").stat().st_mode & 0o077 == 0
    for name in first:
        assert str(SERVICES).count(f"${{{name}") == str(SERVICES).count(f"${{{name}:?") > 0
    assert all("healthcheck" in service for service in SERVICES.values())


def test_links_name_the_published_port_unless_the_site_has_an_address():
    def filled(text, **env):
        """Compose's `${NAME:-default}` is the shell's."""
        return subprocess.check_output(["sh", "-c", f"echo {text}"], env=env, text=True).strip()

    assert filled(SERVICES["web"]["ports"][0], WEB_PORT="9100") == "127.0.0.1:9100:8000"
    for part in PARTS:
        url = SERVICES[part]["environment"]["EVENTSITE_URL"]
        assert filled(url) == "http://127.0.0.1:8000"
        assert filled(url, WEB_PORT="9100") == "http://127.0.0.1:9100"
        assert filled(url, WEB_PORT="9100", **PRODUCTION) == "https://events.example.org"


def test_every_image_starts_from_one_that_is_published_for_arm_too():
    files = (ROOT / "docker").glob("*Dockerfile")
    bases = {name for file in files for name in re.findall(r"FROM (\S+):", file.read_text())}
    pulled = {service["image"].split(":")[0] for service in SERVICES.values() if "image" in service}
    assert bases | pulled == {"python", "postgres", "valkey/valkey", "eventsite"}
