"""Labelled texts for a filter to learn from."""

import polars as pl

from detection.sources import cells, post_columns, tables
from detection.sources.columns import Columns
from detection.sources.files import InputFile
from detection.sources.problems import all_good, flag

EXAMPLE_COLUMNS = Columns(
    required=("text", "keep"), other_names=post_columns.OTHER_NAMES | {"keep": ("label", "truth")}
)


def read_examples(file: InputFile) -> pl.DataFrame:
    """Return `text` and `keep`, with both classes present."""
    rows = tables.read_whole(file, EXAMPLE_COLUMNS).with_columns(keep=cells.truth(pl.col("keep")))
    checks = (pl.col("text").is_null(), "no text"), (pl.col("keep").is_null(), "keep is not 0 or 1")
    examples = all_good(file, flag(rows, *checks))
    if examples["keep"].n_unique() < 2:
        raise file.error("a filter needs examples with keep 1 and examples with keep 0")
    return examples
