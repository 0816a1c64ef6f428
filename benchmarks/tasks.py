"""Work that a page or the API starts, from the request until a real worker has finished it."""

import sys
import time
from typing import Any

import httpx
import polars as pl

from benchmarks import report
from benchmarks.home import Home
from benchmarks.inputs import Posts
from benchmarks.report import Baseline

POLL_SECONDS = 0.1
API_POSTS, API_BATCHES = 30_000, (100, 10_000)
_GROUP = {"name": "lunch", "event_type": "food", "aliases": "lunch\nsandwich", "version": "0"}


def measure(
    home: Home, client: httpx.Client, posts: Posts, rows: int, day_posts: int, loop: Baseline
) -> None:
    def line(name: str, count: int, path: str, **request: Any) -> None:
        report.rate(f"Job: {name}", _job_seconds(client, path, **request), count, loop)

    # The first also waits for the worker to start.
    _job_seconds(client, "/settings/thresholds/apply/", data={"reset": "1"})
    line("nothing to do", rows, "/settings/thresholds/apply/", data={"reset": "1"})
    line("a new threshold", rows, "/settings/thresholds/apply/", data={"false_events_per_month": 2})
    line("a new keyword group", rows, "/settings/keywords/new/", data=_GROUP)
    path, count = posts.later_day(2, day_posts).write(home.folder, "csv")
    with path.open("rb") as upload:
        line(f"one more day of {count:,}", count, "/settings/posts/", files={"upload": upload})
    home.run("collectors", "add", "api", "--watched-keywords")
    for number, size in enumerate(API_BATCHES):
        _send(client, posts.later_day(3 + number, API_POSTS), size, loop)


def _job_seconds(client: httpx.Client, path: str, **request: Any) -> float:
    started = time.perf_counter()
    job = client.post(path, **request).headers["Location"]
    while "hx-trigger" in (page := client.get(job).text):
        time.sleep(POLL_SECONDS)
    if "See the events" not in page:
        sys.exit(f"The job from {path} failed.")
    return time.perf_counter() - started


def _send(client: httpx.Client, posts: Posts, size: int, loop: Baseline) -> None:
    day = pl.concat(posts.days()).head(size * 50)
    bodies = [f'{{"posts": {batch.write_json()}}}' for batch in day.iter_slices(size)]
    started = time.perf_counter()
    for body in bodies:
        client.post(
            "/api/v1/posts/", content=body, headers={"Content-Type": "application/json"}
        ).raise_for_status()
    report.rate(
        f"POST /api/v1/posts/, {size:,} a time", time.perf_counter() - started, len(day), loop
    )
