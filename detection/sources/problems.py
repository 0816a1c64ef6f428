"""Bad rows. A reader marks them in the `problem` column; its caller rejects them or stops."""

from collections.abc import Iterator

import polars as pl

from detection.core.errors import UserError, printable
from detection.sources.files import InputFile

_SHOWN_CHARACTERS = 40


def flag(batch: pl.DataFrame, *checks: tuple[pl.Expr, str | pl.Expr]) -> pl.DataFrame:
    """Give each row that has no problem yet the reason of the first check that holds for it."""
    reasons = (
        pl.when(is_bad).then(pl.lit(reason) if isinstance(reason, str) else reason)
        for is_bad, reason in checks
    )
    return batch.with_columns(problem=pl.coalesce("problem", *reasons))


def about(column: str, complaint: str) -> pl.Expr:
    """Return a reason that quotes the column's value: `lat "north" is not a number`."""
    value = pl.when(pl.col("problem").is_null()).then(column).str.head(_SHOWN_CHARACTERS)
    return pl.format(f'{column} "{{}}" {complaint}', value)


def good_rows(batch: pl.DataFrame) -> pl.DataFrame:
    return batch.filter(pl.col("problem").is_null()).drop("row", "line", "problem")


def rejections(source: str, batch: pl.DataFrame) -> Iterator[str]:
    """Yield a line for each bad row. Rows are numbered as a spreadsheet shows them."""
    bad = batch.select("row", "line", "problem").drop_nulls("problem")
    for row, line, problem in bad.iter_rows():
        where = f"row {row}" if row == line else f"row {row} (line {line})"
        yield printable(f"{source}, {where}: {problem}")


def all_good(file: InputFile, batch: pl.DataFrame) -> pl.DataFrame:
    """Return the rows, or stop at the first bad one."""
    for rejection in rejections(str(file.path), batch):
        raise UserError(rejection)
    return good_rows(batch)
