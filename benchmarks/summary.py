"""Time one large event's summary beside a large article store: `python -m benchmarks.summary`.

It fills the home in `EVENTSITE_HOME`, which must be new, or one that it has filled before.
"""

import argparse
import os
import sys
import tempfile
import time
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import django
import numpy as np
import polars as pl

EVENT_DAY = date(2021, 12, 1)
GIST_POSTS, BASELINE_POSTS, BASELINE_DAYS = 5_000, 150_000, 28
CAUSE = "smog and desert dust"


def texts(rng: np.random.Generator, how_many: int, length: int) -> pl.Series:
    """Return texts of made-up words, with Zipf's frequencies. The cause's are of middling rank."""
    syllables = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aou"]
    words = [a + b + c for a in syllables for b in syllables for c in syllables]
    words[500:504] = "asthma", "smog", "desert", "dust"
    weights = 1 / np.arange(10, len(words) + 10)
    drawn = rng.choice(len(words), how_many * length, p=weights / weights.sum())
    return pl.Series(words).gather(drawn).reshape((how_many, length)).arr.join(" ")


def times(rng: np.random.Generator, how_many: int, first: date, days: int) -> pl.Series:
    seconds = np.sort(rng.integers(days * 86_400, size=how_many))
    start = datetime(first.year, first.month, first.day, tzinfo=UTC).timestamp()
    return pl.select(pl.from_epoch(pl.lit(seconds + int(start))).dt.strftime("%FT%TZ")).to_series()


def fill(folder: Path, articles: int) -> None:
    from django.core.management import call_command

    rng = np.random.default_rng(0)
    before = times(rng, BASELINE_POSTS, EVENT_DAY - timedelta(BASELINE_DAYS), BASELINE_DAYS)
    posts = pl.DataFrame({"created_at": pl.concat([before, times(rng, GIST_POSTS, EVENT_DAY, 1)])})
    row = pl.int_range(pl.len())
    cause = pl.when(row >= BASELINE_POSTS, row % 2 == 0).then(pl.lit(f" {CAUSE}"))
    text = "asthma " + pl.lit(texts(rng, len(posts), 24)) + cause.fill_null("")
    posts.with_columns(text=text, author=row).write_csv(folder / "posts.csv")
    news = pl.DataFrame({"published_at": times(rng, articles, date(2021, 1, 1), 365)})
    cause = pl.when(row % 1_000 == 0).then(pl.lit(f"{CAUSE} "))
    title = cause.fill_null("") + pl.lit(texts(rng, articles, 8))
    url = pl.format("https://example.org/{}", row)
    news.with_columns(title=title, url=url).write_csv(folder / "news.csv")
    (folder / "keywords.csv").write_text("type,group,alias\nair,asthma,asthma\n")
    for command in ("keywords", "posts", "news"):
        call_command(f"import_{command}", folder / f"{command}.csv")


def measure(articles: int) -> None:
    from detection.core.method import Method
    from detection.models import Area, Event, KeywordGroup, Post
    from detection.pipelines.alarms import counts
    from eventsite.storage import database
    from summaries.pipelines.explainer import Explainer

    database.prepare()
    if not Post.objects.exists():
        with tempfile.TemporaryDirectory() as folder:
            fill(Path(folder), articles)
        counts.recount()
    if Post.objects.count() != GIST_POSTS + BASELINE_POSTS:
        sys.exit("this home holds other posts; set EVENTSITE_HOME to a new folder")
    event = Event(
        group=KeywordGroup.objects.get(),
        area=Area.objects.everywhere(),
        standing=Event.Standing.EVENT,
        start=EVENT_DAY,
        end=EVENT_DAY,
        risen_days=[EVENT_DAY],
        post_count=GIST_POSTS,
        expected_count=GIST_POSTS / 2,
    )
    for method in ("best", "best", "best", "paper", "paper"):
        started, started_cpu = time.perf_counter(), time.process_time()
        summary, links = Explainer(Method(method)).summarise(event)
        seconds, cpu = time.perf_counter() - started, time.process_time() - started_cpu
        print(f"{method}: {seconds:.2f} s ({cpu:.2f} s CPU), {len(links)} links, {summary.title}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=1_000_000)
    options = parser.parse_args()
    if not os.environ.get("EVENTSITE_HOME"):
        sys.exit("set EVENTSITE_HOME to a new folder")
    os.environ["DJANGO_SETTINGS_MODULE"] = "eventsite.settings"
    django.setup()
    measure(options.articles)
