"""Work that a page starts, from the request until a real worker has finished it."""

import sys
import time
from typing import Any

import httpx

from benchmarks import report
from benchmarks.home import Home
from benchmarks.inputs import Posts
from benchmarks.report import Baseline

POLL_SECONDS = 0.1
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


def _job_seconds(client: httpx.Client, path: str, **request: Any) -> float:
    started = time.perf_counter()
    job = client.post(path, **request).headers["Location"]
    if "files" in request:  # An upload is previewed until Import is pressed.
        preview = client.get(job, follow_redirects=True).url
        job = client.post(preview, data={"store": ""}).headers["Location"]
    while "hx-trigger" in (page := client.get(job).text):
        time.sleep(POLL_SECONDS)
    if "See the events" not in page:
        sys.exit(f"The job from {path} failed.")
    return time.perf_counter() - started
