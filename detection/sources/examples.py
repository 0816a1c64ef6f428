"""Texts for a filter: labelled ones to learn from, and plain ones to judge."""

from collections.abc import Iterator

import polars as pl

from detection.sources import cells, posts, tables
from detection.sources.columns import Columns
from detection.sources.files import InputFile
from detection.sources.problems import all_good, flag

_TEXT_NAMES = {"text": posts.COLUMNS.other_names["text"]}
EXAMPLE_COLUMNS = Columns(required=("text", "keep"), other_names=_TEXT_NAMES | {"keep": ("label",)})
TEXT_COLUMNS = Columns(required=("text",), other_names=_TEXT_NAMES, skips_empty_rows=False)


def read_examples(file: InputFile) -> pl.DataFrame:
    """Return `text` and `keep`, with both classes present."""
    rows = tables.read_whole(file, EXAMPLE_COLUMNS).with_columns(keep=cells.truth(pl.col("keep")))
    checks = (pl.col("text").is_null(), "no text"), (pl.col("keep").is_null(), "keep is not 0 or 1")
    examples = all_good(file, flag(rows, *checks))
    if examples["keep"].n_unique() < 2:
        raise file.error("a filter needs examples with keep 1 and examples with keep 0")
    return examples


def read_texts(file: InputFile) -> Iterator[pl.Series]:
    """Yield every row's text, an empty one included."""
    for batch in tables.read_batches(file, TEXT_COLUMNS):
        yield all_good(file, batch)["text"].fill_null("")
