"""Time every feature through the interfaces that users call: `python -m benchmarks`."""

import argparse
import shlex
from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks import commands, detectors, live, report, tasks, web, workers
from benchmarks.home import Home, new_home
from benchmarks.inputs import WRITERS, Posts

# Posts, and days.
SIZES = {"small": (100_000, 90), "usual": (1_000_000, 90), "large": (10_000_000, 90)}
DEFAULT = ("small", "usual", "detectors")
STUDY = (95_852_214, 243)
DAY_POSTS = 400_000
CROWD_POSTS = 3_000_000
MOST_TEXTS = 1_000_000


def measure_size(size: str, options: argparse.Namespace) -> None:
    posts = Posts.about(*SIZES[size], options.seed)
    report.heading(f"{size}: {SIZES[size][0]:,} posts")
    with new_home(options.folder) as home:
        rows, loop = _replay(home, posts, "csv")
        commands.start_up(home)
        web.each_page(home)
        rows += DAY_POSTS
        with web.serving(home) as site:
            tasks.measure(home, site.client, posts, rows, DAY_POSTS, loop)
        commands.whole_history(home, rows + DAY_POSTS, loop)
        if size == "usual":
            home.run("detect", "--only", *commands.KEYWORD_STAGES)
            _crowd(home, posts)
        if SIZES[size][0] > MOST_TEXTS:
            return
        commands.without_a_database(home, posts, loop)
    for file_format in WRITERS:
        if file_format != "csv":
            with new_home(options.folder) as home:
                commands.import_file(home, posts, file_format, commands.prepare(home, posts))
    if options.texts:
        report.heading(f"{size}, with real texts")
        _measure_real_texts(_with_real_texts(posts, options.texts), options)


def _replay(home: Home, posts: Posts, file_format: str) -> tuple[int, report.Baseline]:
    """Import a history, run every stage, and add one more day."""
    loop = commands.prepare(home, posts)
    rows, imported = commands.import_file(home, posts, file_format, loop)
    commands.detect(home, rows, imported, loop)
    commands.one_more_day(home, posts, DAY_POSTS, loop)
    return rows, loop


def _measure_real_texts(posts: Posts, options: argparse.Namespace) -> None:
    with new_home(options.folder) as home:
        rows, loop = _replay(home, posts, "csv")
        commands.whole_history(home, rows + DAY_POSTS, loop)
        commands.without_a_database(home, posts, loop)


def measure_own(options: argparse.Namespace) -> None:
    """`analyse` on the user's own files, and the pages of what it finds."""
    report.heading(f"analyse {options.analyse}")
    with new_home(options.folder) as home:
        loop = commands.prepare(home, Posts.about(*SIZES["small"], options.seed))
    with new_home(options.folder) as home:
        cost = home.run("analyse", *shlex.split(options.analyse))
        rows = home.python("from detection.models import Post; print(Post.objects.count())")
        report.throughput("analyse, in a new home", cost, int(rows), loop)
        web.each_page(home)


def measure_detectors(options: argparse.Namespace) -> None:
    for series in (detectors.SERIES // 10, detectors.SERIES):
        report.heading(f"{series:,} series of {detectors.DAYS} days")
        with new_home(options.folder) as home:
            detectors.measure(home, series, options.seed)


def measure_tenth(options: argparse.Namespace) -> None:
    """The study's last days alone, to show what history adds to one more day."""
    whole = Posts.about(*STUDY, options.seed)
    report.heading(f"A tenth of the study: {STUDY[1] // 10} days")
    with new_home(options.folder) as home:
        _replay(home, whole.with_study(days=STUDY[1] // 10), "parquet")


def measure_study(options: argparse.Namespace) -> None:
    posts = Posts.about(*STUDY, options.seed)
    report.heading(f"The first paper's study: {STUDY[0]:,} posts over {STUDY[1]} days")
    with new_home(options.folder) as home:
        _replay(home, posts, "parquet")
        web.each_page(home)
        _crowd(home, posts)


def _crowd(home: Home, posts: Posts) -> None:
    more, _ = Posts.about(CROWD_POSTS, 8, posts.study.seed + 1).write(home.folder, "csv")
    web.during_an_import(home, more)


def measure_live(options: argparse.Namespace) -> None:
    report.heading("Posts sent to the API")
    with new_home(options.folder) as home:
        history = Posts.about(*SIZES["small"], options.seed)
        live.measure(home, history, Posts.about(*SIZES["usual"], options.seed + 1))


def measure_workers(options: argparse.Namespace) -> None:
    report.heading("One worker, and two")
    posts = Posts.about(*SIZES["usual"], options.seed)
    workers.measure(_with_real_texts(posts, options.texts), options.folder)


def _with_real_texts(posts: Posts, path: Path | None) -> Posts:
    if path is None:
        return posts
    return replace(posts, real_texts=pl.read_csv(path, columns=["text"])["text"].drop_nulls())


OTHERS = {
    "detectors": measure_detectors,
    "live": measure_live,
    "workers": measure_workers,
    "tenth": measure_tenth,
    "study": measure_study,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sizes",
        nargs="*",
        metavar="SIZE",
        help=f"{', '.join([*SIZES, *OTHERS])} (default: {' '.join(DEFAULT)})",
    )
    parser.add_argument("--texts", type=Path, help="a CSV file with real posts in a text column")
    parser.add_argument(
        "--analyse", metavar="ARGUMENTS", help="such as 'posts.csv --news news.csv'"
    )
    parser.add_argument("--folder", type=Path, help="where to work; the study needs 50 GB")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.sizes) - {*SIZES, *OTHERS}:
        parser.error(f"no such size: {', '.join(unknown)}")
    if options.analyse:
        measure_own(options)
    for size in options.sizes or (() if options.analyse else DEFAULT):
        if size in OTHERS:
            OTHERS[size](options)
        else:
            measure_size(size, options)


main()
