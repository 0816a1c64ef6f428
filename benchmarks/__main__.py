"""Time every feature through the interfaces that users call: `python -m benchmarks`."""

import argparse
from dataclasses import replace
from pathlib import Path

import polars as pl

from benchmarks import commands, detectors, report, web
from benchmarks.home import Home, new_home
from benchmarks.inputs import WRITERS, Posts

# Posts, and days.
SIZES = {"small": (100_000, 90), "usual": (1_000_000, 90), "large": (10_000_000, 90)}
STUDY = (95_852_214, 243)
DAY_POSTS = 400_000
CROWD_POSTS = 3_000_000
MOST_TEXTS = 1_000_000


def measure_size(size: str, options: argparse.Namespace) -> None:
    posts = Posts.about(*SIZES[size], options.seed)
    report.heading(f"{size}: {SIZES[size][0]:,} posts")
    with new_home(options.folder) as home:
        loop = commands.prepare(home, posts)
        rows = commands.import_file(home, posts, "csv", loop)
        commands.detect(home, rows, loop)
        commands.disk(home, rows)
        commands.start_up(home)
        with web.serving(home) as (client, paths):
            web.each_page(client, paths)
        commands.one_more_day(home, posts, loop, DAY_POSTS)
        commands.whole_history(home, rows + DAY_POSTS, loop)
        if size == "usual":
            home.run("detect", "--only", *commands.KEYWORD_STAGES)
            _crowd(home, posts)
    if SIZES[size][0] <= MOST_TEXTS:
        _measure_formats(posts, loop, options)


def _measure_formats(posts: Posts, loop: commands.Baseline, options: argparse.Namespace) -> None:
    """The other formats, real texts, and the commands that need no database."""
    variants = [(posts, file_format, "") for file_format in WRITERS if file_format != "csv"]
    if options.texts:
        real = pl.read_csv(options.texts, columns=["text"])["text"].drop_nulls()
        variants.append((replace(posts, real_texts=real), "csv", ", real texts"))
    for each, file_format, note in variants:
        with new_home(options.folder) as home:
            own_loop = commands.prepare(home, each)
            commands.import_file(home, each, file_format, own_loop, note)
    with new_home(options.folder) as home:
        commands.without_a_database(home, variants[-1][0], loop)


def measure_detectors(options: argparse.Namespace) -> None:
    for series in (detectors.SERIES // 10, detectors.SERIES):
        report.heading(f"{series:,} series of {detectors.DAYS} days")
        with new_home(options.folder) as home:
            detectors.measure(home, series, options.seed)


def measure_study(options: argparse.Namespace) -> None:
    posts = Posts.about(*STUDY, options.seed)
    report.heading(f"The first paper's study: {STUDY[0]:,} posts over {STUDY[1]} days")
    with new_home(options.folder) as home:
        loop = commands.prepare(home, posts)
        rows = commands.import_file(home, posts, "parquet", loop)
        commands.detect(home, rows, loop, topics=False)
        commands.disk(home, rows)
        commands.one_more_day(home, posts, loop, DAY_POSTS, topics=False)
        with web.serving(home) as (client, paths):
            web.each_page(client, paths)
        _crowd(home, posts)


def _crowd(home: Home, posts: Posts) -> None:
    more, _ = Posts.about(CROWD_POSTS, 8, posts.study.seed + 1).write(home.folder, "csv")
    with web.serving(home) as (client, paths):
        web.during_an_import(home, client, paths, more)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sizes",
        nargs="*",
        default=["small", "usual", "detectors"],
        metavar="SIZE",
        help=f"{', '.join(SIZES)}, detectors or study (default: small usual detectors)",
    )
    parser.add_argument("--texts", type=Path, help="a CSV file with real posts in a text column")
    parser.add_argument("--folder", type=Path, help="where to work; the study needs 40 GB")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if unknown := set(options.sizes) - {*SIZES, "study", "detectors"}:
        parser.error(f"no such size: {', '.join(unknown)}")
    for size in options.sizes:
        if size == "study":
            measure_study(options)
        elif size == "detectors":
            measure_detectors(options)
        else:
            measure_size(size, options)


main()
