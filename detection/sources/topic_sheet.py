"""The sheet of topics that episomer and epitweetr keep: a `Topic` and its `Query` in each row."""

import polars as pl

from detection.sources.files.input_file import InputFile
from detection.sources.tables import reading
from detection.sources.tables.bad_rows import about, flag
from detection.sources.tables.columns import Columns

COLUMNS = Columns(required=("topic", "query"))
EVENT_TYPE = "disease"
_EXCLUDED = r'(?:^|\s)-(?:"[^"]*"|\S+)'


def read_aliases(file: InputFile) -> pl.DataFrame:
    """Return `type`, `group` and `alias`: a row for each of a query's choices and exclusions.

    A slash stands between synonyms, and so means the same as OR.
    """
    query = pl.col("query").str.replace_all("[“”]", '"')
    choices = query.str.replace_all(_EXCLUDED, "").str.replace_all(r"\sOR\s", "/").str.split("/")
    rows = flag(
        reading.read_whole(file, COLUMNS),
        (query.is_null(), "no query"),
        (query.str.contains(r"\sAND\s"), about("query", "has AND; write those words as a phrase")),
    )
    aliases = pl.concat_list(choices, query.str.extract_all(_EXCLUDED))
    rows = rows.with_columns(type=pl.lit(EVENT_TYPE), group="topic", alias=aliases).explode("alias")
    return rows.with_columns(pl.col("alias").str.replace_all('["()]', "").str.strip_chars())
