"""Distances on the globe, through points in three dimensions."""

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

EARTH_RADIUS_KM = 6371.0
KM_PER_DEGREE = EARTH_RADIUS_KM * np.pi / 180


def to_xyz_km(lon: ArrayLike, lat: ArrayLike) -> NDArray[np.float64]:
    """Return points whose straight distances are great-circle ones, to 0.01% within 300 km."""
    lon_rad, lat_rad = np.radians(lon), np.radians(lat)
    unit = np.cos(lat_rad) * np.cos(lon_rad), np.cos(lat_rad) * np.sin(lon_rad), np.sin(lat_rad)
    return np.column_stack(unit).astype(np.float64) * EARTH_RADIUS_KM


def to_lon_lat(xyz: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Return the longitude and latitude that each vector from the Earth's centre points to."""
    x, y, z = xyz.T
    return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y)))


def circle(lon: float, lat: float, radius_km: float) -> shapely.Polygon:
    """Return the points within the radius, in degrees, cut off at the edges of the map."""
    north = radius_km / KM_PER_DEGREE
    turns = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    ring = [lon + north * np.cos(turns) / np.cos(np.radians(lat)), lat + north * np.sin(turns)]
    return shapely.Polygon(np.clip(np.column_stack(ring), [-180, -90], [180, 90]))
