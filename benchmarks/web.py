"""Each page and API list through the real server: alone, and for 50 people during an import."""

import json
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import httpx
import numpy as np

from benchmarks import report
from benchmarks.home import Home

REQUESTS, PEOPLE = 40, 50
READING_SECONDS = 2, 8  # Between one person's clicks.
# The first is the baseline.
PATHS = """
    /healthz / /?all_alarms=true /?q=pollution /?keyword_group={group}&order=newest
    /events/{event}/ /events/{event}/brief/ /events/{event}/posts/ /events/{event}/posts/?q=the
    /events/{event}/posts/?q=absent
    /stories/{story}/ /counts/?keyword_group={group} /counts/series/?keyword_group={group}
    /briefing/ /counts/official/ /settings/imports/ /api/v1/briefing/
    /label/ /evaluation/ /filters/ /filters/?filter=event /subscriptions/ /settings/
    /settings/posts/ /settings/keywords/ /settings/areas/ /settings/region/ /settings/collectors/
    /settings/feeds/ /settings/thresholds/ /settings/people/ /settings/tokens/
    /api/v1/events/ /api/v1/alarms/ /api/v1/stories/ /api/v1/changes/ /api/v1/labels/
    /api/v1/areas/ /api/v1/keyword-groups/ /api/v1/status/ /api/v1/events/{event}/posts/
    /api/v1/events/{event}/posts/?q=the /api/v1/events/{event}/places/
    /api/v1/series/?keyword_group={group}&area=Everywhere /metrics
"""


@dataclass(frozen=True)
class Site:
    client: httpx.Client  # An admin's.
    queries: dict[str, int]  # For each path, of which some show the largest keyword event.


@contextmanager
def serving(home: Home, *options: str) -> Iterator[Site]:
    known = json.loads(home.run(*PATHS.split(), module="benchmarks.visitor").output)
    with (
        home.started("serve", "--port", "0", *options) as server,
        httpx.Client(
            base_url=next(line for line in server.stdout or () if "http://" in line).split()[-1],
            cookies=known["cookies"],
            headers=known["headers"],
            limits=httpx.Limits(max_connections=PEOPLE, max_keepalive_connections=PEOPLE),
            timeout=600,
        ) as client,
    ):
        yield Site(client, known["queries"])


def each_page(home: Home) -> None:
    baseline = 0.0
    with serving(home, "--only", "web") as site:
        for path, queries in site.queries.items():
            first, *warm = (_milliseconds(site.client, path) for _ in range(REQUESTS + 1))
            median, p95 = np.percentile(warm, [50, 95])
            baseline = baseline or median
            figures = f"first {first:.0f} ms", f"p50 {median:.0f} ms", f"p95 {p95:.0f} ms"
            ratio = f"{median / baseline:.0f} x healthz"
            report.line(unquote(path)[:47], *figures, ratio, f"{queries} queries")


def during_an_import(home: Home, posts: Path) -> None:
    with serving(home, "--only", "web") as site, home.started("import_posts", posts) as importer:

        def browse(seed: int) -> list[float]:
            rng = random.Random(seed)
            times: list[float] = []
            time.sleep(rng.uniform(0, READING_SECONDS[1]))
            while importer.poll() is None or not times:
                try:
                    times.append(_milliseconds(site.client, rng.choice(list(site.queries))))
                except httpx.HTTPError:
                    times.append(np.nan)
                time.sleep(rng.uniform(*READING_SECONDS))
            return times

        with ThreadPoolExecutor(PEOPLE) as people:
            times = np.concatenate(list(people.map(browse, range(PEOPLE))))
    median, p95 = np.nanpercentile(times, [50, 95])
    errors = f"{np.isnan(times).sum() + bool(importer.returncode)} errors in {len(times)}"
    report.line(
        f"{PEOPLE} people during an import", errors, f"p50 {median:.0f} ms", f"p95 {p95:.0f} ms"
    )


def _milliseconds(client: httpx.Client, path: str) -> float:
    return client.get(path).raise_for_status().elapsed.total_seconds() * 1000
