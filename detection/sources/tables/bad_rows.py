"""Bad rows. A reader marks them in the `problem` column; its caller rejects them or stops."""

from collections.abc import Iterator

import polars as pl

from detection.core.errors import UserError, printable
from detection.sources.files import decoding, limits
from detection.sources.files.input_file import InputFile

# Columns that say where a row is and what is wrong with it. The first three are always there.
# `unread` is the text of a record that could not be parsed, and `as_written` a row's first cells.
MARKS = ("row", "line", "problem", "sheet", "unread", "as_written")

_SHOWN_CHARACTERS = 40


def marks(size: int, faults: dict[int, tuple[str, str]]) -> pl.DataFrame:
    """Return `problem` and `unread` for so many rows, given those of the unreadable ones."""
    columns = {}
    for place, name in enumerate(("problem", "unread")):
        texts = [fault[place][: limits.FIELD_CHARACTERS].strip() for fault in faults.values()]
        sound = [text.encode(errors="replace").decode().replace("\0", "") for text in texts]
        empty = pl.repeat(None, size, dtype=pl.String, eager=True)
        columns[name] = empty.scatter(list(faults), sound)
    return pl.DataFrame(columns)


def flag(batch: pl.DataFrame, *checks: tuple[pl.Expr, str | pl.Expr]) -> pl.DataFrame:
    """Give each row that has no problem yet the reason of the first check that holds for it."""
    reasons = (
        pl.when(is_bad).then(pl.lit(reason) if isinstance(reason, str) else reason)
        for is_bad, reason in checks
    )
    return batch.with_columns(problem=pl.coalesce("problem", *reasons))


def flag_stray_bytes(file: InputFile, batch: pl.DataFrame) -> pl.DataFrame:
    if not file.findings.has_stray_bytes:
        return batch
    has_one = pl.any_horizontal(pl.col(pl.String).str.contains(decoding.STRAY, literal=True))
    return flag(batch, (has_one, "it has bytes that are not UTF-8, unlike the rest of the file"))


def about(column: str, complaint: str) -> pl.Expr:
    """Return a reason that quotes the column's value: `lat "north" is not a number`."""
    value = pl.when(pl.col("problem").is_null()).then(column).str.head(_SHOWN_CHARACTERS)
    return pl.format(f'{column} "{{}}" {complaint}', value)


def good_rows(batch: pl.DataFrame) -> pl.DataFrame:
    return batch.filter(pl.col("problem").is_null()).drop(MARKS, strict=False)


def rejections(source: str, batch: pl.DataFrame) -> Iterator[str]:
    """Yield a line for each bad row. Rows are numbered as a spreadsheet shows them."""
    sheet = pl.format("sheet {}, ", "sheet") if "sheet" in batch.columns else pl.lit("")
    bad = batch.with_columns(sheet=sheet).select("sheet", "row", "line", "problem").drop_nulls()
    for prefix, row, line, problem in bad.iter_rows():
        where = f"{prefix}row {row}" + ("" if row == line else f" (line {line})")
        yield printable(f"{source}, {where}: {problem}")


def all_good(file: InputFile, batch: pl.DataFrame) -> pl.DataFrame:
    """Return the rows, or stop at the first bad one."""
    for rejection in rejections(file.name, batch):
        raise UserError(rejection)
    return good_rows(batch)
