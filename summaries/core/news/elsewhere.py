"""Whether a headline is about somewhere else."""

import numpy as np
import polars as pl

from detection.core.geo.sphere import to_xyz_km

FAR_TOWN_KM = 150
FAR_LAND_KM = 3_000  # To the middle of a region or a country.


def far_places(named: pl.DataFrame, lon: float, lat: float) -> dict[int, list[str]]:
    """Return the names in each headline all of whose places are far from this point.

    `named` is from `Geotagger.named_in_texts`.
    """
    km = np.linalg.norm(to_xyz_km(named["lon"], named["lat"]) - to_xyz_km(lon, lat), axis=1)
    limit = pl.when(pl.col("town").is_null()).then(FAR_LAND_KM).otherwise(FAR_TOWN_KM)
    far = named.with_columns(km=km).filter((pl.col("km") > limit).all().over("row"))
    return dict(far.group_by("row").agg("key").iter_rows())
