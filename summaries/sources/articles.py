"""Articles, from a table or from a feed's entries."""

from collections.abc import Iterator

import polars as pl

from detection.sources.files.input_file import InputFile
from detection.sources.guessing import likely_columns
from detection.sources.tables.bad_rows import about, flag
from detection.sources.tables.columns import Columns
from detection.sources.tables.times import TimeReader

COLUMNS = Columns(
    required=("published_at", "title", "url"),
    optional=("summary", "text"),
    other_names={
        "published_at": ("published", "pub_date", "timestamp", "date"),
        "title": ("headline",),
        "url": ("link",),
        "summary": ("description",),
        "text": ("body", "content"),
    },
)
# PostgreSQL's search index holds 1 MB a row, and a story shows in an article's opening.
MAX_CHARACTERS = {"title": 1_000, "summary": 10_000, "text": 100_000}


def read_table(file: InputFile) -> Iterator[pl.DataFrame]:
    times = TimeReader(file, "published_at", COLUMNS)
    for batch in likely_columns.read_or_advise(file, COLUMNS):
        yield checked(times.read(batch).with_columns(is_dated=True, guid=pl.lit(None, pl.String)))


def checked(articles: pl.DataFrame) -> pl.DataFrame:
    """Flag articles with no title or web address. Only http(s) is safe to show as a link."""
    url = pl.col("url")
    return flag(
        articles,
        (pl.col("title").is_null(), "no title"),
        (url.is_null(), "no url"),
        (~url.str.contains(r"(?i)^https?://\S"), about("url", "is not an http(s) address")),
    ).with_columns(
        pl.col(name).fill_null("").str.head(limit) for name, limit in MAX_CHARACTERS.items()
    )
