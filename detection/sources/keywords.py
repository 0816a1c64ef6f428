"""A keywords file: `type,group,alias`, one alias a row."""

from dataclasses import dataclass

import polars as pl

from detection.core.keywords import EXCEPT
from detection.core.text.tokens import tokenise
from detection.sources import cells, tables
from detection.sources.columns import Columns
from detection.sources.files import InputFile
from detection.sources.problems import about, all_good, flag

COLUMNS = Columns(
    required=("type", "group", "alias"),
    other_names={"type": ("event_type",), "group": ("keyword_group",), "alias": ("keyword",)},
)
MAX_CHARACTERS = 100


@dataclass(frozen=True)
class GroupDefinition:
    event_type: str
    name: str
    aliases: list[str]


def read_keywords(file: InputFile) -> list[GroupDefinition]:
    """Return the file's groups, in lower case. One bad row refuses the whole file."""
    rows = tables.read_whole(file, COLUMNS).with_columns(
        cells.unguarded(pl.col(COLUMNS.required))
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_all(r"\s+", " ")
    )
    alias = pl.col("alias")
    words = tokenise(rows["alias"]).list.join("")
    rows = flag(
        rows,
        *((pl.col(name).is_null(), f"no {name}") for name in COLUMNS.required),
        *(
            (pl.col(name).str.len_chars() > MAX_CHARACTERS, about(name, "is too long"))
            for name in COLUMNS.required
        ),
        (alias.str.contains("[,;|]"), about("alias", "is a list; give each alias its own row")),
        (alias.str.contains(r"\*"), about("alias", "has a wildcard; list each form of the word")),
        (
            alias.str.contains(r"@\w|://|www\."),
            about("alias", "is a mention or a link, which are not searched"),
        ),
        (
            ~pl.lit(words).str.contains(r"[\w\p{Extended_Pictographic}]"),
            about("alias", "has no word or emoji"),
        ),
        (
            pl.col("type") != pl.col("type").first().over("group"),
            about("group", "is under another type in an earlier row"),
        ),
        (alias.str.starts_with(EXCEPT).all().over("group"), about("group", "has only exceptions")),
    )
    groups = (
        all_good(file, rows)
        .group_by("type", "group", maintain_order=True)
        .agg(alias.unique(maintain_order=True))
    )
    if groups.is_empty():
        raise file.error("no keywords below the header")
    return [GroupDefinition(*group) for group in groups.iter_rows()]
