"""Numbers, flags and missing values as spreadsheets, R and pandas write them."""

import polars as pl

_MISSING = ["NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", r"\N", "-"]
_FLAGS = {
    **dict.fromkeys(("1", "1.0", "true", "t", "yes", "y"), True),
    **dict.fromkeys(("0", "0.0", "false", "f", "no", "n"), False),
}


def known(cell: pl.Expr) -> pl.Expr:
    """Return the cell, or null if it holds a word for "missing"."""
    return pl.when(~cell.is_in(_MISSING)).then(cell)


def unguarded(cell: pl.Expr) -> pl.Expr:
    """Return the cell without the apostrophe that keeps a spreadsheet from running it."""
    return cell.str.replace(r"^'([=+\-@])", "$1")


def number(cell: pl.Expr) -> pl.Expr:
    """Return the finite number in the cell, or null. A comma is a decimal mark."""
    value = cell.str.replace_many([",", "−"], [".", "-"]).cast(pl.Float64, strict=False)
    return pl.when(value.is_finite()).then(value)


def truth(cell: pl.Expr) -> pl.Expr:
    """Return true or false for the usual spellings, and null for anything else."""
    return cell.str.to_lowercase().replace_strict(_FLAGS, default=None, return_dtype=pl.Boolean)
