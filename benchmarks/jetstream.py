"""Time `collect` against a local Jetstream at full speed: `python -m benchmarks.jetstream`."""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import django
import polars as pl
from websockets.sync.server import ServerConnection, serve

from eventsite.lab.simulator import Study

EVENTSITE = [sys.executable, "-m", "eventsite"]
POSTS_A_DELETE = 20


def frames(texts: list[str], posts: int) -> list[bytes]:
    """Return v2 frames of about the real size. Some of the posts are deleted soon after."""
    start = datetime.now(UTC) - timedelta(hours=1)
    made: list[bytes] = []
    for n in range(posts):
        when = (start + timedelta(milliseconds=n)).isoformat()
        record = {"text": texts[n % len(texts)], "createdAt": when, "langs": ["en"]}
        operations = [(n, {"operation": "create", "record": record | {"reply": "x" * 350}})]
        if n % POSTS_A_DELETE == POSTS_A_DELETE - 1:
            operations.append((n // 2, {"operation": "delete"}))
        for post, operation in operations:
            where = {"did": f"did:plc:{post % 50_000:024}", "rkey": f"{post:013}"}
            event = {"seq": len(made) + 1, "time": when, "collection": "app.bsky.feed.post"}
            made.append(json.dumps({"payload": event | where | operation}).encode())
    return made


def measure(sent: list[bytes], posts: int) -> None:
    connected_at: list[float] = []

    def stream(connection: ServerConnection) -> None:
        connected_at.append(time.perf_counter())
        for frame in sent:
            connection.send(frame, text=True)

    with serve(stream, "127.0.0.1", 0, compression=None, ping_interval=None) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"127.0.0.1:{server.socket.getsockname()[1]}"
        _run("feeds", "--allow-host", host)
        _run("collectors", "add", "bluesky", "--url", f"ws://{host}", "--languages", "en")
        django.setup()
        from detection.models.source import Source

        before = _children_cpu_seconds()
        with subprocess.Popen([*EVENTSITE, "collect"]) as collector:
            while not Source.objects.filter(cursor__seq=len(sent)) and collector.poll() is None:
                time.sleep(0.1)
            seconds = time.perf_counter() - connected_at[0]
            collector.terminate()
        print(f"{posts:,} posts in {seconds:.1f} s: {posts / seconds:,.0f} posts/s.")
        print(f"The collector's CPU, start-up included: {_children_cpu_seconds() - before:.1f} s.")
        print(Source.objects.get().totals())


def _run(*arguments: str) -> None:
    subprocess.run([*EVENTSITE, *arguments], check=True, capture_output=True)


def _children_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=200_000)
    parser.add_argument("--texts", type=Path, help="a CSV file with `text` (default: simulated)")
    options = parser.parse_args()
    table = (
        pl.read_csv(options.texts, columns=["text"])
        if options.texts
        else pl.concat(Study(datetime.now(UTC), days=10).posts())
    )
    with tempfile.TemporaryDirectory() as folder:
        # Never the user's own database.
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(EVENTSITE_HOME=folder, DJANGO_SETTINGS_MODULE="eventsite.settings")
        try:
            measure(frames(table["text"].to_list(), options.posts), options.posts)
        finally:
            _run("stop")


if __name__ == "__main__":
    main()
