"""A keywords file: `type,group,alias` and an optional `lang`, one alias a row."""

from contextlib import suppress
from dataclasses import dataclass

import polars as pl

from detection.core.aliases import EXCEPT, LANGUAGE, SENTIMENT, in_language
from detection.core.errors import UserError, printable
from detection.core.keywords import SENTIMENT_ALIASES
from detection.core.languages import folders, identify
from detection.core.outbreaks import DISEASE
from detection.core.text.scripts import UNSPACED
from detection.core.text.tokens import plain, split
from detection.sources import topic_sheet
from detection.sources.files.input_file import InputFile
from detection.sources.tables import cells, reading
from detection.sources.tables.bad_rows import about, all_good, flag
from detection.sources.tables.columns import Columns, MissingColumnsError

COLUMNS = Columns(
    required=("type", "group", "alias"),
    optional=("lang",),
    other_names={
        "type": ("event_type",),
        "group": ("keyword_group",),
        "alias": ("keyword",),
        "lang": ("language",),
    },
)
MAX_CHARACTERS = 100
_BAD_WILDCARD = r"\w\*+\w|\*\*|(?:^|[^\w*])\w{0,2}\*(?:\w{0,2}\*?)(?:$|[^\w*])"
# Operators are in capitals, as search engines have them. In lower case they are words.
_OR, _OTHER_OPERATOR = r"\s+OR\s+", r"\s(?:AND|NOT|NEAR)\s|\s-\w"


@dataclass(frozen=True)
class GroupDefinition:
    event_type: str
    name: str
    aliases: list[str]
    is_counted: bool = True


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
    groups = []
    for name, group in languages[folders.ENGLISH].groups.items():
        aliases = (
            in_language(alias, code)
            for code, language in languages.items()
            if name in language.groups
            for alias in language.groups[name].aliases
        )
        distinct, is_counted = list(dict.fromkeys(aliases)), group.event_type != DISEASE
        groups.append(GroupDefinition(group.event_type, name, distinct, is_counted))
    return groups


def checked_group(event_type: str, name: str, aliases: list[str]) -> GroupDefinition:
    """Return a group that was typed into a form, held to the rules of a file."""
    filled = [alias for alias in aliases if alias.strip()] or [""]
    typed = pl.DataFrame({"type": event_type, "group": name, "alias": filled})
    rows = _checked(reading.tidied(typed.with_columns(problem=pl.lit(None, pl.String)), COLUMNS))
    for problem in rows["problem"].drop_nulls():
        raise UserError(printable(problem))
    return _grouped(rows)[0]


def _checked(rows: pl.DataFrame) -> pl.DataFrame:
    rows = _with_language(_one_choice_a_row(rows)).with_columns(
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
            alias.str.starts_with(SENTIMENT) & ~alias.is_in(SENTIMENT_ALIASES.keys()),
            about("alias", f"is not {' or '.join(SENTIMENT_ALIASES)}"),
        ),
        (alias.str.contains("[,;|،؛]"), about("alias", "is a list; give each alias its own row")),
        (
            alias.str.contains(_BAD_WILDCARD) & ~alias.str.contains(UNSPACED),
            about("alias", "has a wildcard that is not at an end of a word of 3 letters or more"),
        ),
        (pl.col("is_query"), about("alias", "is a search query; give each alias its own row")),
        (
            pl.col("lang").is_not_null() & pl.col("code").is_null(),
            about("lang", "is not one language's code, such as fr"),
        ),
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


def _one_choice_a_row(rows: pl.DataFrame) -> pl.DataFrame:
    """Read `measles OR "scarlet fever"` as two aliases, and flag any other query as `is_query`."""
    alias = pl.col("alias")
    is_choice = alias.str.contains(_OR)
    choices = alias.str.replace(r"^\(([^()]*)\)$", "${1}").str.replace_all(_OR, "\x1f")
    is_nested = is_choice & choices.str.contains(r"[()]|^-")
    is_shouted = ~alias.str.contains(r"\p{Ll}") & ~is_choice
    return rows.with_columns(
        alias=pl.when(is_choice)
        .then(choices.str.replace_all('["“”]', ""))
        .otherwise(alias)
        .str.split("\x1f"),
        is_query=is_nested | (alias.str.contains(_OTHER_OPERATOR) & ~is_shouted),
    ).explode("alias")


def _with_language(rows: pl.DataFrame) -> pl.DataFrame:
    """Add `code`, from the alias's own "fr:" or else from `lang`."""
    alias = pl.col("alias")
    given = pl.col("lang") if "lang" in rows else pl.lit(None, pl.String)
    rows = rows.with_columns(
        alias.str.replace(LANGUAGE, "${2}"), lang=pl.coalesce(alias.str.extract(LANGUAGE), given)
    )
    codes = identify.tagged(rows["lang"])
    is_usable = (codes.list.len() == 1) & (codes.list.first() + ":x").str.contains(LANGUAGE)
    return rows.with_columns(code=pl.when(is_usable).then(codes.list.first()))


def _grouped(rows: pl.DataFrame) -> list[GroupDefinition]:
    stored = [in_language(a, code) if code else a for a, code in rows["alias", "code"].iter_rows()]
    rows = rows.with_columns(alias=pl.Series(stored, dtype=pl.String))
    aliases = pl.col("alias").unique(maintain_order=True)
    groups = rows.group_by("type", "group", maintain_order=True).agg(aliases)
    return [GroupDefinition(*group) for group in groups.iter_rows()]
