"""How two places in one row stand to each other. Each place's columns have a suffix."""

import polars as pl

from detection.core.geo.sphere import EARTH_RADIUS_KM


def km_between(a: str, b: str) -> pl.Expr:
    """Return the great-circle distance, by the haversine formula."""
    lon_a, lat_a, lon_b, lat_b = (
        pl.col(axis + side).radians() for side in (a, b) for axis in ("lon", "lat")
    )
    across = ((lon_b - lon_a) / 2).sin() ** 2 * lat_a.cos() * lat_b.cos()
    haversine = ((lat_b - lat_a) / 2).sin() ** 2 + across
    return 2 * EARTH_RADIUS_KM * haversine.clip(0, 1).sqrt().arcsin()


def is_within(inner: str, outer: str) -> pl.Expr:
    """Return whether the one lies in the other: by GeoNames' ids, or else by its circle."""
    by_id = (
        pl.col(level + inner) == pl.col(f"id{outer}") for level in ("town", "region", "country")
    )
    is_smaller = pl.col(f"town{inner}").is_not_null() | (
        pl.col(f"radius_km{inner}") <= pl.col(f"radius_km{outer}")
    )
    in_circle = is_smaller & (km_between(inner, outer) <= pl.col(f"radius_km{outer}"))
    return pl.any_horizontal(*by_id, in_circle).fill_null(False)
