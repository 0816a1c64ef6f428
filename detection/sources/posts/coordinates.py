"""A post's point, from two columns, a pair in one cell, or a place's box."""

import polars as pl

from detection.core.geo.precision import PlacedBy, Precision
from detection.sources.tables import cells
from detection.sources.tables.bad_rows import about, flag

_NUMBER = r"-?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?"
# Within a pair, what says which number is which: a name before it, or a hemisphere after it.
_MARKS = {"lon": ("lng|lon|long|longitude", "EW"), "lat": ("lat|latitude", "NS")}
_PLACE_TYPES = {
    **dict.fromkeys(("poi", "neighborhood"), "neighbourhood"),
    **{"city": "city", "admin": "region", "country": "country"},
}


def with_numbers(batch: pl.DataFrame) -> pl.DataFrame:
    """Add `x` and `y`, the numbers that the row gives as its longitude and latitude."""
    if batch["coordinates"].count():
        batch = _with_pair_split(batch, "coordinates", ("lon", "lat"))
    if batch["lat_lon"].count():
        batch = _with_pair_split(batch, "lat_lon", ("lat", "lon"))
        batch = batch.with_columns(coordinates=pl.coalesce("coordinates", "lat_lon"))
    if batch["box_by_axis"].count():
        numbers = pl.col("box_by_axis").str.extract_all(_NUMBER)
        corners = numbers.list.gather([0, 4, 1, 5, 2, 6, 3, 7], null_on_oob=True).list.join(" ")
        batch = batch.with_columns(box=pl.coalesce("box", corners.replace("", None)))
    x, y = (batch[name].cast(pl.Float64, strict=False) for name in ("lon", "lat"))
    if (x.is_finite().sum(), y.is_finite().sum()) == (batch["lon"].count(), batch["lat"].count()):
        return batch.with_columns(x=x, y=y)  # Plain numbers, as nearly always.
    return batch.with_columns(x=_degrees("lon", "EW"), y=_degrees("lat", "NS"))


def without_corners(batch: pl.DataFrame, *, may_be_any: bool) -> pl.DataFrame:
    """Drop a point that is only a corner of its tagged place, which the box or name then settles.

    With `may_be_any`, the tool gives such corners and not the box, so no point in a town or a
    wider place can be told from one.
    """
    if not batch["x"].count() or not (may_be_any or batch["box"].count()):
        return batch
    if may_be_any:
        is_small = pl.col("place_type").is_in(["poi", "neighborhood"]).fill_null(False)
        is_corner = pl.col("place").is_not_null() & ~is_small
    else:
        numbers = pl.when(pl.col("x").is_not_null()).then(_box_numbers())
        is_corner = pl.all_horizontal(
            (side.list.min() == pl.col(name)) != (side.list.max() == pl.col(name))
            for name, side in zip("xy", _sides(numbers), strict=True)
        )
    point = pl.col("x", "y", "lon", "lat", "coordinates")
    return batch.with_columns(pl.when(~is_corner.fill_null(False)).then(point))


def _box_numbers() -> pl.Expr:
    return pl.col("box").str.extract_all(_NUMBER).cast(pl.List(pl.Float64))


def _sides(numbers: pl.Expr) -> tuple[pl.Expr, pl.Expr]:
    return numbers.list.gather_every(2), numbers.list.gather_every(2, offset=1)


def _with_pair_split(batch: pl.DataFrame, column: str, order: tuple[str, str]) -> pl.DataFrame:
    """Fill `lon` and `lat` from one cell, which has them in this order unless it says not."""
    cell = pl.col(column).str.replace_all("−", "-")
    pair = cell.str.extract_all(_NUMBER)
    is_marked = cell.str.contains(r"(?i:lat)|(?:^|\P{L})[NS](?:$|\P{L})")
    axes = {
        name: pl.when(is_marked)
        .then(
            pl.coalesce(
                cell.str.extract(rf"""(?i)\b(?:{names})["':= ]+({_NUMBER})"""),
                cell.str.extract(rf"({_NUMBER}[° ]*[{hemispheres}])\b"),
            )
        )
        .otherwise(pair.list.get(order.index(name), null_on_oob=True))
        for name, (names, hemispheres) in _MARKS.items()
    }
    is_wanted = pl.col("lon").is_null() & pl.col("lat").is_null() & (pair.list.len() > 0)
    is_bad = (pair.list.len() != 2) | axes["lon"].is_null() | axes["lat"].is_null()
    # The reason does not quote the cell, since a job's page shows it.
    batch = flag(batch, (is_wanted & is_bad, f"{column} is not a longitude and a latitude"))
    return batch.with_columns(
        pl.when(is_wanted).then(pl.when(~is_bad).then(axis)).otherwise(name).alias(name)
        for name, axis in axes.items()
    )


def located(batch: pl.DataFrame) -> pl.DataFrame:
    """Type the columns that say where a post is, and flag impossible points."""
    x, y = pl.col("x"), pl.col("y")
    batch = flag(
        batch,
        _out_of_range("lon", x, 180),
        _out_of_range("lat", y, 90),
        (x.is_null() != y.is_null(), "only one of lon and lat"),
    )
    has_point = _is_on_earth(x, y).fill_null(False)
    has_tag = pl.col("box").is_not_null()
    is_gps = has_point & pl.col("coordinates").is_not_null()
    photo_x, photo_y = _degrees("photo_lon", "EW"), _degrees("photo_lat", "NS")
    tag_kind = pl.col("place_type").replace_strict(_PLACE_TYPES, default=None)
    return _with_centres(batch).with_columns(
        lon=pl.when(has_point).then(x).otherwise("box_x"),
        lat=pl.when(has_point).then(y).otherwise("box_y"),
        photo_lon=pl.when(_is_on_earth(photo_x, photo_y)).then(photo_x),
        photo_lat=pl.when(_is_on_earth(photo_x, photo_y)).then(photo_y),
        placed_by=pl.coalesce(
            _one_of(pl.col("placed_by"), list(PlacedBy)),
            pl.when(is_gps).then(pl.lit(PlacedBy.GPS.value)),
            pl.when(has_tag & ~has_point).then(pl.lit(PlacedBy.TAG.value)),
        ),
        precision=pl.coalesce(
            _one_of(pl.col("precision"), list(Precision)),
            # Apps such as Instagram send the centre of the region that their user picked as a
            # point, so a point in a wide tag is left for its name to settle.
            pl.when(~is_gps).then(_one_of(tag_kind, list(Precision))),
            pl.when(is_gps & tag_kind.is_in(["neighbourhood", "city"])).then(
                pl.lit(Precision.POINT.value)
            ),
        ),
    )


def _degrees(column: str, hemispheres: str) -> pl.Expr:
    """Read `-0.12`, `-0,12` or `0.12° W`."""
    cell = pl.col(column)
    value = cells.number(cell.str.strip_chars_end(f"° {hemispheres}"))
    return pl.when(cell.str.ends_with(hemispheres[1])).then(-value.abs()).otherwise(value)


def _is_on_earth(x: pl.Expr, y: pl.Expr) -> pl.Expr:
    """Exports write a missing location as 0, 0, which is open sea."""
    return (x.abs() <= 180) & (y.abs() <= 90) & ((x != 0) | (y != 0))


def _one_of(cell: pl.Expr, values: list[str]) -> pl.Expr:
    return pl.when(cell.is_in(list(map(str, values)))).then(cell)


def _with_centres(batch: pl.DataFrame) -> pl.DataFrame:
    """Add the centre of each `box`: west, south, east, north, or corners, closed or not.

    A box that straddles the 180th meridian, as those of the USA and Russia do, has no usable one.
    """
    numbers = _box_numbers()
    xs, ys = _sides(numbers)
    x, y = ((side.list.min() + side.list.max()) / 2 for side in (xs, ys))
    is_sound = (
        (numbers.list.len() >= 4) & (xs.list.max() - xs.list.min() < 180) & _is_on_earth(x, y)
    )
    boxes = batch.select(pl.col("box").drop_nulls().unique()).with_columns(
        box_x=pl.when(is_sound).then(x), box_y=pl.when(is_sound).then(y)
    )
    return batch.join(boxes, on="box", how="left", maintain_order="left")


def _out_of_range(column: str, value: pl.Expr, limit: int) -> tuple[pl.Expr, pl.Expr]:
    is_bad = pl.col(column).is_not_null() & (value.is_null() | (value.abs() > limit))
    return is_bad, about(column, f"is not a number from -{limit} to {limit}")
