"""A user's gazetteer: a table of streets, landmarks and towns."""

import polars as pl

from detection.core.geo import spelling
from detection.core.geo.precision import Precision
from detection.sources.files.input_file import InputFile
from detection.sources.posts import coordinates
from detection.sources.posts.axes import AxisJudge
from detection.sources.tables import cells, reading
from detection.sources.tables.bad_rows import about, all_good, flag
from detection.sources.tables.columns import Columns

COLUMNS = Columns(
    required=("name", "lon", "lat"),
    optional=("other_names", "precision"),
    other_names={
        "name": ("place", "place_name", "street", "landmark"),
        "lon": ("longitude", "lng", "long", "x"),
        "lat": ("latitude", "y"),
        "other_names": ("aliases", "alias", "alternate_names", "alt_name"),
    },
)
SCHEMA = {
    "name": pl.String(),
    "other_names": pl.List(pl.String),
    "lon": pl.Float64(),
    "lat": pl.Float64(),
    "precision": pl.String(),
}
MAX_NAME_CHARACTERS = 200
_PRECISIONS = {
    **dict.fromkeys(("neighbourhood", "neighborhood", "street", "landmark"), "neighbourhood"),
    **dict.fromkeys(("city", "town", "village"), "city"),
}


def read_places(file: InputFile) -> pl.DataFrame:
    """Return `SCHEMA` for every row, or stop at the first bad one."""
    rows = reading.read_whole(file, COLUMNS).with_columns(
        cells.known(pl.col(name)).alias(name) for name in COLUMNS.optional
    )
    if rows.is_empty():
        raise file.error("no places in it")
    none = pl.lit(None, pl.String)
    rows = AxisJudge(file).mended(
        coordinates.with_numbers(
            rows.with_columns(coordinates=none, lat_lon=none, box_by_axis=none, place=none)
        )
    )
    stated = pl.col("precision").str.to_lowercase().fill_null(Precision.NEIGHBOURHOOD.value)
    x, y, kind = pl.col("x"), pl.col("y"), stated.replace_strict(_PRECISIONS, default=None)
    rows = flag(
        rows,
        (~pl.col("name").str.contains(spelling.WORD).fill_null(False), "no name"),
        (pl.col("name").str.len_chars() > MAX_NAME_CHARACTERS, about("name", "is too long")),
        (x.is_null() & pl.col("lon").is_null(), "no lon"),
        (y.is_null() & pl.col("lat").is_null(), "no lat"),
        (x.is_null() | (x.abs() > 180), about("lon", "is not in degrees, from -180 to 180")),
        (y.is_null() | (y.abs() > 90), about("lat", "is not in degrees, from -90 to 90")),
        ((x == 0) & (y == 0), "lon and lat are 0, which is open sea"),
        (kind.is_null(), about("precision", "is neither neighbourhood nor city")),
    )
    others = pl.col("other_names").fill_null("").str.extract_all(r"[^|;,،\s][^|;,،]*")
    return all_good(file, rows).select(
        pl.col("name").str.replace_all(r"[\s\p{Cc}]+", " "),
        other_names=others.list.eval(pl.element().str.strip_chars().str.head(MAX_NAME_CHARACTERS)),
        lon=x,
        lat=y,
        precision=kind,
    )
