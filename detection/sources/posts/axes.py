"""Noticing a table whose `lat` holds longitudes."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from detection.core.geo import spelling
from detection.core.geo.sphere import to_xyz_km
from detection.sources.files.input_file import InputFile
from detection.sources.gazetteer import world
from detection.sources.tables.bad_rows import flag

# The distance of a tag's centre from its town, and of nearly everyone from some town.
_NEAR_KM = 50
_FAR_KM = 300
_SAMPLE_ROWS = 200


@dataclass(frozen=True)
class _Tally:
    """How many points of a sample are near a town, or far from all, under one reading."""

    near: int
    far: int


class AxisJudge:
    """Decides for one file, batch after batch, which of `x` and `y` is the longitude.

    The axes are swapped where swapping puts over twice as many rows at the town that their
    `place` names, or where it mends impossible latitudes and puts over twice as many rows near
    any town. Points that are merely remote prove nothing, so for those the user is asked.
    """

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._is_swapped = file.axes == "swapped"
        self._first_points = pl.DataFrame()

    def mended(self, batch: pl.DataFrame) -> pl.DataFrame:
        points = batch.select("x", "y", "place").drop_nulls(["x", "y"])
        points = points.filter((pl.col("x") != 0) | (pl.col("y") != 0))
        if self._file.axes or points.is_empty():
            return self._turned(batch)
        named = _with_namesakes(points)
        if not self._is_swapped and (seen := len(self._first_points)) < _SAMPLE_ROWS:
            self._first_points = pl.concat([self._first_points, named])
            self._decide(self._first_points, may_swap=not seen)
        chosen, other = ("swapped_km", "km") if self._is_swapped else ("km", "swapped_km")
        strays = named.filter((pl.col(other) < _NEAR_KM) & (pl.col(chosen) > _FAR_KM))
        if len(strays):
            spots = strays.select(pl.struct("x", "y", "place")).to_series()
            is_stray = pl.struct("x", "y", "place").is_in(spots.implode())
            batch = flag(batch, (is_stray, "lon and lat fit its place only the other way round"))
        return self._turned(batch)

    def _turned(self, batch: pl.DataFrame) -> pl.DataFrame:
        if not self._is_swapped:
            return batch
        self._file.findings.has_swapped_axes = True
        return batch.with_columns(x="y", y="x", lon="lat", lat="lon")

    def _decide(self, points: pl.DataFrame, *, may_swap: bool) -> None:
        """Once points have been passed on as they are, it is too late to swap."""
        at_name, swapped_at_name = (
            int((points[km] < _NEAR_KM).sum()) for km in ("km", "swapped_km")
        )
        if at_name and 2 * at_name >= swapped_at_name:
            return
        sample = points.gather_every(len(points) // _SAMPLE_ROWS + 1)
        given, swapped = _tally(sample["x"], sample["y"]), _tally(sample["y"], sample["x"])
        is_likelier = swapped.near > 2 * given.near
        is_mending = (
            is_likelier and 2 * swapped.near > len(sample) and (points["y"].abs() > 90).any()
        )
        is_proven = is_mending or (swapped_at_name > 0 and swapped.near >= given.near)
        if is_proven and may_swap:
            self._is_swapped = True
        elif is_proven or (is_likelier and 2 * min(swapped.near, given.far) > len(sample)):
            x, y, _ = sample.row(0)[:3]
            raise self._file.error(
                f"lon and lat may be swapped: points such as lon {x:.1f}, lat {y:.1f} fit towns "
                "only the other way round; say which with --axes swapped or --axes as-named"
            )


def _tally(lon: pl.Series, lat: pl.Series) -> _Tally:
    is_on_earth = (lon.abs() <= 180) & (lat.abs() <= 90)
    km = world().nearest(lon.filter(is_on_earth), lat.filter(is_on_earth))["km"]
    return _Tally(int((km < _NEAR_KM).sum()), int((km > 2 * _NEAR_KM).sum()))


def _with_namesakes(points: pl.DataFrame) -> pl.DataFrame:
    """Add how far each point is from the nearest town of its name: `km` and `swapped_km`."""
    if not points["place"].count():
        return points.with_columns(km=float("inf"), swapped_km=float("inf"))
    spots = points.drop_nulls("place").unique()
    keys = spelling.keys(spots["place"].str.replace(r"(?s),.*", ""))
    namesakes = world().meanings(keys).drop_nulls("town").select("key", "lon", "lat")
    pairs = spots.with_columns(keys).join(namesakes, on="key")
    x, y = pairs["x"].to_numpy(), pairs["y"].to_numpy()
    towns = to_xyz_km(pairs["lon"].to_numpy(), pairs["lat"].to_numpy())
    nearest = (
        pairs.with_columns(
            km=np.linalg.norm(to_xyz_km(x, y) - towns, axis=1),
            swapped_km=np.linalg.norm(to_xyz_km(y, x) - towns, axis=1),
        )
        .group_by(spots.columns)
        .agg(pl.col("km", "swapped_km").min())
    )
    return points.join(nearest, on=spots.columns, how="left", maintain_order="left")
