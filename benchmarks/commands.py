"""The commands that store and read posts, beside the plain loop."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from benchmarks import inputs, report
from benchmarks.home import Argument, Cost, Home, new_home
from benchmarks.inputs import Posts
from benchmarks.report import Baseline
from detection.core import shipped

NEW_GROUP = "type,group,alias\nfood,breakfast,breakfast\nfood,breakfast,coffee\n"
EXAMPLES = shipped.LANGUAGES / "en" / "illness.csv"
PURGE_KEEPS_DAYS = 60
KEYWORD_STAGES = ("detection", "summaries", "notices")


def prepare(home: Home, posts: Posts) -> Baseline:
    """Give the home its keyword groups, filter, areas and news. Return the loop's speed."""
    home.run("import_areas", inputs.write_areas(home.folder))
    posts.study.news().write_csv(home.folder / "news.csv")
    home.run("import_news", home.folder / "news.csv")
    days = min(posts.study.days, 30)
    few, _ = posts.with_study(days=days, posts_a_day=5, seed=-1 % 2**31).write(home.folder, "csv")
    home.run("import_posts", few)
    sample = posts.with_study(days=days, posts_a_day=2_000, seed=-2 % 2**31)
    path, rows = sample.write(home.folder, "csv")
    speed = float(home.run(path, str(rows), module="benchmarks.baseline").output)
    report.line("The plain Django loop", "", "", f"{speed:,.0f}/s")
    return speed


def import_file(home: Home, posts: Posts, file_format: str, loop: Baseline) -> tuple[int, Cost]:
    path, rows = posts.write(home.folder, file_format)
    cost = home.run("import_posts", path)
    report.throughput(f"import_posts, {file_format}", cost, rows, loop)
    if file_format == "csv":
        report.throughput("import_posts, repeated", home.run("import_posts", path), rows, loop)
    (shutil.rmtree if path.is_dir() else Path.unlink)(path)
    return rows, cost


def detect(home: Home, rows: int, imported: Cost, loop: Baseline) -> None:
    cost = home.run("detect", "--only", *KEYWORD_STAGES)
    report.throughput("detect: counts, alarms and summaries", cost, rows, loop)
    report.throughput("The import and those together", imported + cost, rows, loop)
    disk(home, rows)
    report.throughput("detect: topics", home.run("detect"), rows, loop)
    disk(home, rows)


def one_more_day(home: Home, posts: Posts, day_posts: int, loop: Baseline) -> None:
    path, rows = posts.later_day(1, day_posts).write(home.folder, "csv")
    cost = home.run("import_posts", path) + home.run("detect")
    report.throughput(f"One more day of {rows:,}, topics included", cost, rows, loop)


def whole_history(home: Home, rows: int, loop: Baseline) -> None:
    """Time each command whose work grows with all that is stored."""
    backup, group = home.folder / "backup", home.folder / "group.csv"
    group.write_text(NEW_GROUP)
    home.run("detect")
    steps: dict[str, tuple[Argument, ...]] = {
        "detect, with nothing to do": ("detect",),
        "erase --author": ("erase", "--author", "user7"),
        "export_events": ("export_events", "--all-alarms"),
        "export_posts": ("export_posts",),
        "backup": ("backup", backup),
        "import_keywords, one new group": ("import_keywords", group),
        "train_filter": ("train_filter", "illness", "--examples", EXAMPLES),
        "build_areas": ("build_areas",),
    }
    for name, arguments in steps.items():
        report.throughput(name, home.run(*arguments), rows, loop)
    with new_home(home.folder) as empty:
        report.throughput("restore", empty.run("restore", backup), rows, loop)
        days = (datetime.now(UTC) - inputs.NOW).days + PURGE_KEEPS_DAYS
        report.throughput("purge", empty.run("purge", f"--days={days}", "--yes"), rows, loop)
    backup.unlink()


def without_a_database(home: Home, posts: Posts, loop: Baseline) -> None:
    path = home.folder / "texts.csv"
    texts = pl.concat(posts.days()).select("created_at", "text")
    texts.write_csv(path, datetime_format="%FT%TZ")
    for command in ("classify --filter illness", "classify --filter event", "geotag", "cluster"):
        name, *options = command.split()
        report.throughput(command, home.run(name, path, *options), len(texts), loop)


def start_up(home: Home) -> None:
    bare = min(home.run("--help", module="this").seconds for _ in range(3))
    for command in ("--help", "status", "import_posts --help", "create_token reader"):
        seconds = min(home.run(*command.split()).seconds for _ in range(3))
        report.line(command, f"{seconds:.2f} s", "", "", f"{seconds / bare:.0f} x Python")


def disk(home: Home, rows: int) -> None:
    size = home.python(
        "from django.db import connection; cursor = connection.cursor();"
        "cursor.execute('SELECT pg_database_size(current_database())'); print(*cursor.fetchone())"
    )
    report.line(
        "Disk", f"{int(size) / 1e9:.2f} GB", f"{int(size) / rows:,.0f} MB", "a million posts"
    )
