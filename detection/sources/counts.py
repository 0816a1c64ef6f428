"""A table of counts as agencies publish it: long or wide, by hour, day or week."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import polars as pl

from detection.sources import count_periods
from detection.sources.files.input_file import InputFile
from detection.sources.tables import cells, reading
from detection.sources.tables.bad_rows import about, all_good, flag
from detection.sources.tables.columns import Columns, fold

COLUMNS = Columns(
    required=("day",),
    optional=("series", "count", "total", "hour", "week", "year", "place", "keyword_group"),
    other_names={**count_periods.HEADINGS, "count": ("value",)},
)
SUPPRESSED, NEGATIVE = "suppressed", "negative"
_MOST_COLUMNS = 2000
_MOST_COUNT = 1e9
_WITHHELD = r"(?i)^([<≤]=? ?[0-9]+|[0-9]+ ?(\p{Pd}|to) ?[0-9]+|[*.:\p{Pd}]+|\[?[cxsz]\]?|supp\w*)$"
_AMBIGUOUS = "could have a thousands separator or three decimals; save it with neither"
# A table's own numbering of its rows or its calendar, and remarks, which change from file to file.
_NO_COUNTS = r"(unnamed[0-9]*|id|index|month|quarter|season|(note|comment|remark|flag)s?|status)?"


def read_counts(file: InputFile, weeks: count_periods.Weeks | None = None) -> pl.DataFrame:
    """Return a row for each count, in the file's order. See `_tidy` for the columns."""
    next(reading.read_batches(first_look := file.unwatched(), COLUMNS))
    found = first_look.findings
    others = [
        heading
        for heading in found.header
        if heading not in found.columns.values()
        and not re.fullmatch(_NO_COUNTS, fold(heading))
        and not count_periods.is_heading(heading)
        and not {"series", "count"} <= found.columns.keys()
    ]
    if len(others) > _MOST_COLUMNS:
        raise file.error(f"the table has over {_MOST_COLUMNS:,} columns")
    headings = {f"other column {n}": heading for n, heading in enumerate(others)}
    columns = replace(
        COLUMNS,
        optional=(*COLUMNS.optional, *headings),
        other_names=COLUMNS.other_names | {name: (text,) for name, text in headings.items()},
    )
    rows = count_periods.read(file, reading.read_whole(file, columns), found.columns, weeks)
    if "count" not in found.columns and "total" in found.columns:
        # With no count to be the denominator of, it is a wide table's sum.
        headings["sum"] = found.columns["total"]
        rows = rows.with_columns(sum="total", total=pl.lit(None, pl.String))
    values = {name: text for name, text in headings.items() if _holds_counts(rows[name])}
    if "count" in found.columns:
        values = {"count": found.columns["count"]}
    if not values:
        raise file.error(f"no count column, nor any column of numbers, in {found.header!r:.120}")
    keys = ["series"] if "series" in found.columns else []
    keys += _keys(rows, keys, [name for name in ("place", *headings) if name not in values])
    return _tidy(file, _lengthened(rows, keys, values))


def read_objects(
    objects: Sequence[Mapping[str, str]], weeks: count_periods.Weeks | None = None
) -> pl.DataFrame:
    """Read the rows of a long table that came in a request. They are numbered from 1."""
    file, number = InputFile(Path("counts")), pl.int_range(1, pl.len() + 1)
    rows = pl.DataFrame(list(objects), dict.fromkeys(COLUMNS.names, pl.String))
    rows = rows.with_columns(row=number, line=number, problem=pl.lit(None, pl.String))
    return _tidy(file, count_periods.read(file, reading.tidied(rows, COLUMNS), {}, weeks))


def _tidy(file: InputFile, rows: pl.DataFrame) -> pl.DataFrame:
    """Type a long table of text, whose periods have been read, or stop at its first bad row.

    Return `series`, `count`, `gap` (why a count that was given is null), `total`, `place`,
    `keyword_group`, and the columns of `count_periods.read` with `days` filled in.
    """
    name = pl.col("series").str.normalize("NFC").str.replace_all(r"\p{Cf}", "")
    rows = rows.with_columns(
        name.str.replace_all(r"\s+", " ").str.strip_chars().replace("", None),
        *(_ungrouped(cells.known(pl.col(each))).alias(each) for each in ("count", "total")),
    )
    gap = pl.when(pl.col("count").str.contains(_WITHHELD)).then(pl.lit(SUPPRESSED))
    rows = rows.with_columns(gap=gap.when(cells.number(pl.col("count")) < 0).then(pl.lit(NEGATIVE)))
    unit = count_periods.unit_of(rows)
    rows = flag(
        rows.with_columns(count=pl.when(pl.col("gap").is_null()).then("count")),
        (pl.col("series").is_null(), "no series"),
        *(check for name in ("count", "total") for check in _number_checks(name)),
        (
            ~pl.struct("series", "step").is_first_distinct(),
            about("series", f"has this {unit} in an earlier row too"),
        ),
    )
    return count_periods.with_lengths(all_good(file, rows)).select(
        *("series", unit, cells.number(pl.col("count")).alias("count"), "gap"),
        *(cells.number(pl.col("total")).alias("total"), "place", "keyword_group"),
        *("step", "days"),
    )


def gap_notes(counts: pl.DataFrame) -> Iterator[str]:
    """Yield a sentence for each kind of cell that was read as a gap."""
    unit = count_periods.unit_of(counts)
    for gap, what in ((SUPPRESSED, "suppressed, such as <5"), (NEGATIVE, "negative")):
        if len(gaps := counts.filter(gap=gap)):
            first = f"{gaps['series'][0]!r:.60} for {gaps[unit][0]}"
            yield f"Read as gaps: {len(gaps):,} {what}. The first is {first}."


def _holds_counts(column: pl.Series) -> bool:
    """Whether most of its cells that say anything are numbers."""
    cell = cells.known(pl.col(column.name))
    said = cell.filter(cell.is_not_null() & ~cell.str.contains(_WITHHELD))
    share = said.str.contains(r"^[-−+]?[0-9][0-9.,'\s]*([eE][-+]?[0-9]+)?$").mean()
    is_all_withheld = cell.str.contains(r"^[<≤*]").all() & (cell.count() > 0)
    return bool(column.to_frame().select((share > 0.5).fill_null(is_all_withheld)).item())


def _keys(rows: pl.DataFrame, given: list[str], candidates: list[str]) -> list[str]:
    """Return the columns that tell one period's rows apart, such as a region and an age group.

    In a table that does not name its series, a word that every row has is part of the name too.
    """
    keys: list[str] = []
    for name in candidates:
        before = ["step", *given, *keys]
        is_constant = rows[name].n_unique() == 1 and not rows[name].null_count()
        if rows.n_unique([*before, name]) > rows.n_unique(before) or (is_constant and not given):
            keys.append(name)
    return keys


def _lengthened(rows: pl.DataFrame, keys: list[str], values: dict[str, str]) -> pl.DataFrame:
    """Return a row for each cell, in a series named by its row's keys and its column's heading."""
    names_columns = not keys or list(values) != ["count"]
    kept = pl.exclude("series", "count", r"^other column .*$")
    parts = [
        rows.with_row_index("order").select(
            kept,
            series=pl.concat_str(
                *keys, *[pl.lit(heading)] * names_columns, separator=" / ", ignore_nulls=True
            ),
            count=name,
        )
        for name, heading in values.items()
    ]
    return pl.concat(parts).sort("order", maintain_order=True)


def _ungrouped(cell: pl.Expr) -> pl.Expr:
    """Take out thousands separators, where 1,234,567, or 987 beside 1,234, shows what they are."""
    cell = cell.str.replace_all(r"[\s']([0-9]{3})", "$1")
    for mark in ".,":
        is_grouped = cell.str.contains(rf"^-?[1-9][0-9]{{0,2}}([{mark}][0-9]{{3}})+$")
        is_shown = cell.str.contains(rf"^[0-9]{{3}}$|[{mark}].*[{mark}]").any()
        is_belied = (cell.str.contains(rf"[0-9][{mark}][0-9]|[0-9]{{4}}") & ~is_grouped).any()
        plain = cell.str.replace_all(mark, "", literal=True)
        cell = pl.when(is_grouped & is_shown & ~is_belied).then(plain).otherwise(cell)
    return cell


def _number_checks(name: str) -> list[tuple[pl.Expr, pl.Expr]]:
    cell, value = pl.col(name), cells.number(pl.col(name))
    is_bad = cell.is_not_null() & (value.is_null() | (value < 0))
    return [
        *((_may_group_thousands(cell, mark), about(name, _AMBIGUOUS)) for mark in ".,"),
        (is_bad, about(name, "is not a number of 0 or more")),
        (value > _MOST_COUNT, about(name, "is over a billion")),
    ]


def _may_group_thousands(count: pl.Expr, mark: str) -> pl.Expr:
    """True of 1.200, unless another count, such as 0.5, shows that the mark is a decimal one."""
    looks_grouped = count.str.contains(rf"^[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}$")
    return looks_grouped & ~(count.str.contains(rf"^[0-9]+[{mark}][0-9]+$") & ~looks_grouped).any()
