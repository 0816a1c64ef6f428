"""Labelled texts for a filter to learn from."""

import polars as pl

from detection.sources.files.input_file import InputFile
from detection.sources.posts import post_columns
from detection.sources.tables import cells, reading
from detection.sources.tables.bad_rows import all_good, flag
from detection.sources.tables.columns import Columns

EXAMPLE_COLUMNS = Columns(
    required=("text", "keep"), other_names=post_columns.OTHER_NAMES | {"keep": ("label", "truth")}
)


def read_examples(file: InputFile) -> pl.DataFrame:
    """Return `text` and `keep`, with both classes present."""
    rows = reading.read_whole(file, EXAMPLE_COLUMNS).with_columns(keep=cells.truth(pl.col("keep")))
    checks = (pl.col("text").is_null(), "no text"), (pl.col("keep").is_null(), "keep is not 0 or 1")
    examples = all_good(file, flag(rows, *checks))
    if examples["keep"].n_unique() < 2:
        raise file.error("a filter needs examples with keep 1 and examples with keep 0")
    return examples
