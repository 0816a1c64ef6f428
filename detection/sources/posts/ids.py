"""Ids that have been through a spreadsheet, which keeps 15 digits or fewer."""

import polars as pl

from detection.sources.tables import cells

_SCIENTIFIC = r"^[0-9](?:[.,][0-9]+[eE]\+?|[eE]\+)[0-9]{1,2}$"
_LONG = r"^[0-9]{16,}$"


def unwrapped(ids: pl.Series) -> pl.Series:
    """Return ids without their guard against rounding: `'12`, `="12"` or R's `x12`."""
    if not ids.str.contains("^['=x]").any():
        return ids
    bare = ids.str.replace(r"""^'?(?:([0-9]+)|="([0-9]+)"|x([0-9]{6,}))$""", "$1$2$3")
    return pl.select(cells.unguarded(pl.lit(bare))).to_series()


def sound(cell: pl.Expr) -> pl.Expr:
    """Return the id, or null for one such as `1.36e+18`. pandas writes 12 as 12.0."""
    return pl.when(~cell.str.contains(_SCIENTIFIC)).then(cell.str.strip_suffix(".0"))


def without_shared(posts: pl.DataFrame) -> pl.DataFrame:
    """Drop a long `external_id` where it would merge posts of different authors or places.

    Such an id was rounded, though it is written in full.
    """
    name = pl.col("external_id")
    if not posts.select(name.filter(name.str.contains(_LONG)).is_duplicated().any()).item():
        return posts
    senders = pl.struct("author", "lon", "lat").n_unique().over(name, "created_at", "text")
    return posts.with_columns(
        external_id=pl.when((senders == 1) | ~name.str.contains(_LONG)).then(name)
    )
