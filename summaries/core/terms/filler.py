"""Words that rise on any busy day, and name no happening."""

import polars as pl

from detection.core.languages import folders
from detection.core.text import arabic

FILLER = frozenset(
    pl.select(arabic.normalise(pl.lit(pl.Series(folders.in_any("filler"))))).to_series()
)
