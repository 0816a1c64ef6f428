"""How long a sender waits, and how soon a burst is an event: `python -m benchmarks live`."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime

import httpx
import numpy as np
import polars as pl

from benchmarks import commands, report, web
from benchmarks.home import Home
from benchmarks.inputs import Posts

BATCH, BATCHES, BURST = 100, 40, 300
_WORD = "quarrelsome"


def measure(home: Home, posts: Posts, more: Posts) -> None:
    """`posts` are the history, and `more` are imported while batches are sent."""
    posts = posts.with_study(now=datetime.now(UTC))
    commands.prepare(home, posts)
    (home.folder / "group.csv").write_text(f"type,group,alias\nmood,{_WORD},{_WORD}\n")
    home.run("import_keywords", home.folder / "group.csv")
    home.run("import_posts", posts.write(home.folder, "csv")[0])
    home.run("detect")
    home.run("collectors", "add", "api", "--languages", "en")
    latest = pl.concat(posts.days()).tail(2 * BATCH * BATCHES)
    sent = latest.with_columns(id="sent" + pl.col("id").cast(pl.String), lang=pl.lit("en"))
    batches = sent.iter_slices(BATCH)
    with web.serving(home, "--only", "web") as site:
        _time_batches("POST /api/v1/posts/, 100 posts", site.client, batches)
        with home.started("import_posts", more.write(home.folder, "csv")[0]):
            time.sleep(3)
            _time_batches("The same, during an import", site.client, batches)
    home.run("detect")
    with web.serving(home) as site:
        time.sleep(15)  # The run at start-up passes.
        burst = sent.tail(BURST).with_columns(
            id="burst" + pl.col("id"),
            text=pl.format(f"so {_WORD} here, number {{}}", pl.int_range(pl.len())),
        )
        started = time.perf_counter()
        _send(site.client, burst)
        while not _is_explained(site.client):
            time.sleep(0.5)
        report.line("From a burst's posts to its event", f"{time.perf_counter() - started:.1f} s")


def _time_batches(name: str, client: httpx.Client, batches: Iterator[pl.DataFrame]) -> None:
    times = [_send(client, batch) for _, batch in zip(range(BATCHES), batches, strict=False)]
    median, p95 = np.percentile(times, [50, 95])
    report.line(name, f"p50 {median:.0f} ms", f"p95 {p95:.0f} ms")


def _send(client: httpx.Client, posts: pl.DataFrame) -> float:
    body, kind = f'{{"posts": {posts.write_json()}}}', {"Content-Type": "application/json"}
    answer = client.post("/api/v1/posts/", content=body, headers=kind).raise_for_status()
    return answer.elapsed.total_seconds() * 1000


def _is_explained(client: httpx.Client) -> bool:
    """An event has its story just before its notices are sent."""
    events = client.get("/api/v1/events/", params={"keyword_group": _WORD}).json()["results"]
    return any(event["story"] for event in events)
