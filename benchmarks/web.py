"""Each page and API list through the real server: alone, and for 50 people during an import."""

import json
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import numpy as np

from benchmarks import report
from benchmarks.home import Home

REQUESTS, PEOPLE = 40, 50
READING_SECONDS = 2, 8  # Between one person's clicks.
BASELINE = "/healthz"
PATHS = """
    / /?all_alarms=true /?q=pollution /?keyword_group={group}&order=newest
    /events/{event}/ /events/{event}/posts/ /events/{event}/posts/?q=the /events/{event}/brief/
    /stories/{story}/ /counts/?keyword_group={group} /counts/series/?keyword_group={group}
    /label/ /evaluation/ /filters/ /subscriptions/ /settings/ /settings/keywords/ /settings/areas/
    /api/v1/events/ /api/v1/alarms/ /api/v1/stories/ /api/v1/changes/ /api/v1/labels/
    /api/v1/areas/ /api/v1/keyword-groups/ /api/v1/status/ /api/v1/events/{event}/posts/
    /api/v1/series/?keyword_group={group}&area=Everywhere /metrics
"""
_SIGN_IN = """
import json
from django.contrib.auth.models import User
from django.test import Client
from detection.models import Event
client = Client()
client.force_login(User.objects.get_or_create(username="benchmark", is_superuser=True)[0])
largest = Event.objects.events().filter(kind="alarm").order_by("-post_count")[0]
print(json.dumps({
    "cookies": {name: cookie.value for name, cookie in client.cookies.items()},
    "event": largest.id, "story": largest.in_story.story_id, "group": largest.group.name,
}))
"""


@contextmanager
def serving(home: Home) -> Iterator[tuple[httpx.Client, list[str]]]:
    """Yield an admin's client, and the paths, which show the largest event."""
    known = json.loads(home.python(_SIGN_IN))
    with home.started("serve", "--port", "0", "--only", "web") as server:
        site = next(line for line in server.stdout or () if "http://" in line).split()[-1]
        limits = httpx.Limits(max_connections=PEOPLE, max_keepalive_connections=PEOPLE)
        with httpx.Client(
            base_url=site, cookies=known["cookies"], limits=limits, timeout=60
        ) as client:
            yield client, [path.format(**known) for path in PATHS.split()]


def each_page(client: httpx.Client, paths: list[str]) -> None:
    baseline = 0.0
    for path in (BASELINE, *paths):
        first, *warm = (_milliseconds(client, path) for _ in range(REQUESTS + 1))
        median, p95 = np.percentile(warm, [50, 95])
        baseline = baseline or median
        figures = f"first {first:.0f} ms", f"p50 {median:.0f} ms", f"p95 {p95:.0f} ms"
        report.line(path[:43], *figures, f"{median / baseline:.0f} x healthz")


def during_an_import(home: Home, client: httpx.Client, paths: list[str], posts: Path) -> None:
    with home.started("import_posts", posts) as importer:

        def browse(seed: int) -> list[float]:
            rng = random.Random(seed)
            times: list[float] = []
            time.sleep(rng.uniform(0, READING_SECONDS[1]))
            while importer.poll() is None or not times:
                try:
                    times.append(_milliseconds(client, rng.choice(paths)))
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
