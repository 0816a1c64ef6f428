"""A table of texts, for the commands that give one row out for each row in."""

import polars as pl

from detection.sources.files.input_file import InputFile
from detection.sources.posts import post_columns
from detection.sources.tables import cells, reading
from detection.sources.tables.bad_rows import all_good
from detection.sources.tables.columns import Columns
from detection.sources.tables.times import INSTANT, TimeReader


def read_texts(file: InputFile, *optional: str) -> pl.DataFrame:
    """Return every row's `text`, an empty one included, and these columns of a posts file.

    `created_at` is null throughout if no row has one; otherwise every row must.
    """
    names = (*optional, "time") if "created_at" in optional else optional
    columns = Columns(("text",), names, post_columns.OTHER_NAMES, skips_empty_rows=False)
    rows = reading.read_whole(file, columns).with_columns(
        pl.col("text").fill_null(""), *(cells.known(pl.col(name)).alias(name) for name in names)
    )
    if "created_at" in optional and rows["created_at"].count():
        rows = TimeReader(file, "created_at").read(post_columns.with_time_of_day(rows))
    elif "created_at" in optional:
        rows = rows.with_columns(created_at=pl.lit(None, INSTANT))
    return all_good(file, rows).select("text", *optional)
