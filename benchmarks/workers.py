"""One worker against two, each held to a core: `python -m benchmarks workers`. Linux only.

A command is the first worker, since it does its own pieces as a worker's job does.
"""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from benchmarks import commands, inputs, report
from benchmarks.home import Argument, new_home
from benchmarks.inputs import Posts

_START_SECONDS = 5


def measure(posts: Posts, folder: Path | None) -> None:
    alone, shared = (_seconds(posts, folder, workers) for workers in (1, 2))
    for name in alone:
        figures = (
            f"{alone[name]:.1f} s",
            f"{shared[name]:.1f} s",
            f"{alone[name] / shared[name]:.2f} x",
        )
        report.line(name, *figures)


def _seconds(posts: Posts, folder: Path | None, workers: int) -> dict[str, float]:
    first, second, *_ = sorted(os.sched_getaffinity(0))
    with new_home(folder) as home, ExitStack() as others:
        home.run("import_areas", inputs.write_areas(home.folder))
        files, _ = posts.write(home.folder, "parquet")
        (group := home.folder / "group.csv").write_text(commands.NEW_GROUP)
        if workers > 1:
            with _on(second):
                others.enter_context(home.started("serve", "--only", "worker"))
            time.sleep(_START_SECONDS)
        jobs: dict[str, tuple[Argument, ...]] = {
            "Importing a folder of files": ("import_posts", files),
            "Matching a new group": ("import_keywords", group),
            "First detection": ("detect", "--only", "detection"),
            "First clustering": ("detect", "--only", "topics"),
            "First summaries": ("detect", "--only", "summaries", "details"),
        }
        with _on(first):
            return {name: home.run(*arguments).seconds for name, arguments in jobs.items()}


@contextmanager
def _on(core: int) -> Iterator[None]:
    """Hold the processes that are started meanwhile to this core. The database has them all."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)
