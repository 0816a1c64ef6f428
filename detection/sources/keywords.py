"""A keywords file: `type,group,alias`, one alias a row."""

from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from detection.core.errors import UserError, printable
from detection.core.keywords import EXCEPT, SENTIMENT_ALIASES
from detection.core.languages import folders
from detection.core.text.tokens import plain, split
from detection.sources import topic_sheet
from detection.sources.files.input_file import InputFile
from detection.sources.tables import cells, reading
from detection.sources.tables.bad_rows import about, all_good, flag
from detection.sources.tables.columns import Columns, MissingColumnsError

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
    groups = _grouped(all_good(file, _checked(_rows(file))))
    if not groups:
        raise file.error("no keywords below the header")
    return groups


def _rows(file: InputFile) -> pl.DataFrame:
    try:
        return reading.read_whole(file, COLUMNS)
    except MissingColumnsError:
        with suppress(MissingColumnsError):
            if not file.columns:
                return topic_sheet.read_aliases(file.unwatched())
        raise


def shipped_groups() -> list[GroupDefinition]:
    """Return the groups that come with the program, with their aliases in every language."""
    languages = folders.supported()
    return [
        GroupDefinition(
            group.event_type,
            name,
            [
                a
                for each in languages.values()
                if name in each.groups
                for a in each.groups[name].aliases
            ],
        )
        for name, group in languages[folders.ENGLISH].groups.items()
    ]


def checked_group(event_type: str, name: str, aliases: list[str]) -> GroupDefinition:
    """Return a group that was typed into a form, held to the rules of a file."""
    filled = [alias for alias in aliases if alias.strip()] or [""]
    typed = pl.DataFrame({"type": event_type, "group": name, "alias": filled})
    rows = _checked(reading.tidied(typed.with_columns(problem=pl.lit(None, pl.String)), COLUMNS))
    for problem in rows["problem"].drop_nulls():
        raise UserError(printable(problem))
    return _grouped(rows)[0]


def _checked(rows: pl.DataFrame) -> pl.DataFrame:
    rows = rows.with_columns(
        cells.unguarded(pl.col(COLUMNS.required))
        .str.normalize("NFKC")
        .str.to_lowercase()
        .str.replace_all(r"\s+", " ")
    )
    # A spreadsheet makes a formula of an exception, and a word processor lengthens its minus.
    rows = rows.with_columns(pl.col("alias").str.replace("^(?:=-|[–—−])", EXCEPT))
    alias = pl.col("alias")
    words = split(plain(alias)).list.join("")
    return flag(
        rows,
        *((pl.col(name).is_null(), f"no {name}") for name in COLUMNS.required),
        *(
            (pl.col(name).str.len_chars() > MAX_CHARACTERS, about(name, "is too long"))
            for name in COLUMNS.required
        ),
        (
            alias.is_in(["#name?", "#error!"]),
            about("alias", "is a spreadsheet's error; type an exception as '-hay fever"),
        ),
        (
            alias.str.starts_with("sentiment:") & ~alias.is_in(SENTIMENT_ALIASES.keys()),
            about("alias", f"is not {' or '.join(SENTIMENT_ALIASES)}"),
        ),
        (alias.str.contains("[,;|،؛]"), about("alias", "is a list; give each alias its own row")),
        (alias.str.contains(r"\*"), about("alias", "has a wildcard; list each form of the word")),
        (
            alias.str.contains(r"@\w|://|www\."),
            about("alias", "is a mention or a link, which are not searched"),
        ),
        (
            ~words.str.contains(r"[\w\p{Extended_Pictographic}]"),
            about("alias", "has no word or emoji"),
        ),
        (
            pl.col("type") != pl.col("type").first().over("group"),
            about("group", "is under another type in an earlier row"),
        ),
        (alias.str.starts_with(EXCEPT).all().over("group"), about("group", "has only exceptions")),
    )


def _grouped(rows: pl.DataFrame) -> list[GroupDefinition]:
    aliases = pl.col("alias").unique(maintain_order=True)
    groups = rows.group_by("type", "group", maintain_order=True).agg(aliases)
    return [GroupDefinition(*group) for group in groups.iter_rows()]
