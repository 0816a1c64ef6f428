"""Distances on the globe, through points in three dimensions."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_KM = 6371.0


def to_xyz_km(lon: ArrayLike, lat: ArrayLike) -> NDArray[np.float64]:
    """Return points whose straight distances are great-circle ones, to 0.01% within 300 km."""
    lon_rad, lat_rad = np.radians(lon), np.radians(lat)
    unit = np.cos(lat_rad) * np.cos(lon_rad), np.cos(lat_rad) * np.sin(lon_rad), np.sin(lat_rad)
    return np.column_stack(unit).astype(np.float64) * EARTH_RADIUS_KM
