"""Areas from where posts are dense: DBSCAN and convex hulls (Thapen et al. 2016)."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import shapely
from numpy.typing import NDArray

from detection.core.sphere import to_xyz_km

# Points are snapped to a grid of 0.01 degrees (1.1 km north to south), so that memory follows
# the land covered, not the number of posts, and no hull has a corner on someone's address.
CELLS_PER_DEGREE = 100


@dataclass(frozen=True)
class Density:
    """An area grows from cells with `min_share` of all located posts within `eps_km`.

    A share, unlike a count, gives the same cities for 30,000 posts as for 30 million.
    `min_posts` keeps a small collection from making an area of every few posts.
    """

    eps_km: float = 7.0
    min_share: float = 0.003
    min_posts: int = 30


def hulls(cells: pl.DataFrame, density: Density) -> list[shapely.MultiPolygon]:
    """Return a hull for each cluster of grid cells (`x`, `y`, `posts`), busiest first."""
    # Imported here because it takes a second, and most commands build no areas.
    from sklearn.cluster import DBSCAN

    if cells.is_empty():
        return []
    cells = cells.sort("x", "y")
    corners, posts = cells.select("x", "y").to_numpy(), cells["posts"].to_numpy()
    centres = (corners + 0.5) / CELLS_PER_DEGREE
    min_posts = max(density.min_posts, round(density.min_share * posts.sum()))
    clusters = DBSCAN(eps=density.eps_km, min_samples=min_posts).fit_predict(
        to_xyz_km(*centres.T), sample_weight=posts
    )
    sizes = np.bincount(clusters[clusters >= 0], posts[clusters >= 0])
    # A cluster can end up below the minimum, when a neighbour has claimed its border cells.
    busiest_first = [i for i in np.argsort(-sizes, kind="stable") if sizes[i] >= min_posts]
    return [_hull(corners[clusters == cluster]) for cluster in busiest_first]


def _hull(corners: NDArray[np.int64]) -> shapely.MultiPolygon:
    """Return the hull of the cells and their eight neighbours, so no post lies on its edge."""
    crosses_date_line = np.ptp(corners[:, 0]) > 180 * CELLS_PER_DEGREE
    is_east = corners[:, 0] >= 0
    sides = [corners[is_east], corners[~is_east]] if crosses_date_line else [corners]
    margin = np.array([[-1, -1], [-1, 2], [2, -1], [2, 2]])
    outlines = [(side[:, None] + margin).reshape(-1, 2) / CELLS_PER_DEGREE for side in sides]
    on_globe = [np.clip(outline, [-180, -90], [180, 90]) for outline in outlines]
    return shapely.MultiPolygon([shapely.multipoints(points).convex_hull for points in on_globe])


class Locator:
    """Says which area a point lies in. Where areas overlap, the smallest wins."""

    def __init__(self, shapes: dict[int, shapely.Geometry], *, outside_id: int) -> None:
        self._outside_id = outside_id
        self._largest_first = sorted(shapes.items(), key=lambda item: -item[1].area)
        shapely.prepare(list(shapes.values()))

    def locate(self, lon: NDArray[np.float64], lat: NDArray[np.float64]) -> NDArray[np.int64]:
        """Return an area id for each point; `outside_id` for NaN and for points in no area."""
        area_ids = np.full(len(lon), self._outside_id)
        west_to_east = np.argsort(lon)
        sorted_lon = lon[west_to_east]
        for area_id, shape in self._largest_first:
            west, _, east, _ = shape.bounds
            first, last = sorted_lon.searchsorted(west), sorted_lon.searchsorted(east, "right")
            strip = west_to_east[first:last]
            area_ids[strip[shapely.intersects_xy(shape, lon[strip], lat[strip])]] = area_id
        return area_ids
