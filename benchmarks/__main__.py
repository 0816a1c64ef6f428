"""Time the main path on simulated posts, in a home of its own: `python -m benchmarks`."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import django
import polars as pl

from eventsite.lab.simulator import Study

NOW = datetime(2026, 10, 11, 23, 59, 59, tzinfo=UTC)
COLLECTED_DAYS = 87


def command_seconds(*arguments: str | Path) -> float:
    """Run a command as a user would, so that its start-up counts."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "eventsite", *arguments], capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode())
    return time.perf_counter() - started


def loop_posts_a_second(path: Path, posts: int) -> float:
    django.setup()
    from django.db import transaction

    from benchmarks.plain_loop import import_plainly

    with transaction.atomic():
        started = time.perf_counter()
        import_plainly(path, posts)
        seconds = time.perf_counter() - started
        transaction.set_rollback(True)
    return posts / seconds


def measure(folder: Path, posts: int, loop_posts: int, seed: int) -> None:
    study = Study(NOW, posts_a_day=round(posts / COLLECTED_DAYS), seed=seed)
    warm_up, as_csv, as_json = (folder / name for name in ("few.csv", "many.csv", "many.jsonl"))
    replace(study, posts_a_day=300, seed=seed + 1).write_posts(warm_up)
    study.write_posts(as_csv)
    pl.concat(replace(study, seed=seed + 2).posts()).write_ndjson(as_json)
    size = pl.scan_csv(as_csv).select(pl.len()).collect().item()

    # So that the timed imports have keyword groups, a filter and areas to annotate with.
    command_seconds("analyse", warm_up)
    loop = loop_posts_a_second(as_csv, min(loop_posts, size))
    print(f"{size:,} posts. The plain Django loop: {loop:,.0f} posts/s.\n")
    print(f"{'':<28}{'seconds':>8}{'posts/s':>10}{'x loop':>8}")
    steps: list[tuple[str, list[str | Path]]] = [
        ("import_posts, CSV", ["import_posts", as_csv]),
        ("import_posts, repeated", ["import_posts", as_csv]),
        ("build_areas", ["build_areas"]),
        ("detect", ["detect"]),
        ("export_posts", ["export_posts"]),
        ("import_posts, JSON Lines", ["import_posts", as_json]),
    ]
    for name, arguments in steps:
        seconds = command_seconds(*arguments)
        print(f"{name:<28}{seconds:>8.1f}{size / seconds:>10,.0f}{size / seconds / loop:>8.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=1_000_000)
    parser.add_argument("--loop-posts", type=int, default=100_000, help="how many the loop takes")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        # Never the user's own database.
        os.environ.pop("DATABASE_URL", None)
        os.environ.update(EVENTSITE_HOME=folder, DJANGO_SETTINGS_MODULE="eventsite.settings")
        try:
            measure(Path(folder), options.posts, options.loop_posts, options.seed)
        finally:
            command_seconds("stop")


main()
