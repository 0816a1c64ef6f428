"""Areas from where posts are dense: DBSCAN and convex hulls (Thapen et al. 2016)."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import polars as pl
import shapely
from numpy.typing import NDArray

from detection.core.geo.precision import LOCAL, Precision
from detection.core.geo.sphere import circle, to_xyz_km

# Points are snapped to a grid of 0.01 degrees (1.1 km north to south), so that memory follows
# the land covered, not the number of posts, and no hull has a corner on someone's address.
CELLS_PER_DEGREE = 100
_TOWN_SHARE = 0.25


@dataclass(frozen=True)
class Density:
    """An area grows from cells with `min_share` of all located posts within `eps_km`.

    A share, unlike a count, gives the same cities for 30,000 posts as for 30 million.
    `min_posts` keeps a small collection from making an area of every few posts.
    """

    eps_km: float = 7.0
    min_share: float = 0.003
    min_posts: int = 30


def centres_of(cells: pl.DataFrame) -> NDArray[np.float64]:
    """Return the longitude and latitude of the middle of each grid cell (`x`, `y`)."""
    return np.asarray((cells.select("x", "y").to_numpy() + 0.5) / CELLS_PER_DEGREE)


def hulls(cells: pl.DataFrame, density: Density) -> list[shapely.MultiPolygon]:
    """Return a hull for each cluster of grid cells (`x`, `y`, `posts`), busiest first.

    Posts placed by a town's name all sit on its centre. A cell has `town_posts` of those, for a
    town of radius `town_km`. Where they are a quarter of a cluster, its hull takes in the town.
    """
    # Imported here because it takes a second, and most commands build no areas.
    from sklearn.cluster import DBSCAN

    if cells.is_empty():
        return []
    cells = cells.sort("x", "y")
    centres, posts = centres_of(cells), cells["posts"].to_numpy()
    min_posts = max(density.min_posts, round(density.min_share * posts.sum()))
    clusters = DBSCAN(eps=density.eps_km, min_samples=min_posts).fit_predict(
        to_xyz_km(*centres.T), sample_weight=posts
    )
    sizes = np.bincount(clusters[clusters >= 0], posts[clusters >= 0])
    # A cluster can end up below the minimum, when a neighbour has claimed its border cells.
    busiest_first = [i for i in np.argsort(-sizes, kind="stable") if sizes[i] >= min_posts]
    return [_hull(_with_towns(cells.filter(clusters == cluster))) for cluster in busiest_first]


def _with_towns(cells: pl.DataFrame) -> NDArray[np.int64]:
    """Return the cells' corners, and those of cells round the edge of their chief towns."""
    towns = cells.filter(pl.col("town_posts") >= _TOWN_SHARE * pl.col("posts").sum())
    edges = (
        circle((x + 0.5) / CELLS_PER_DEGREE, (y + 0.5) / CELLS_PER_DEGREE, km)
        for x, y, km in towns.select("x", "y", "town_km").iter_rows()
    )
    rim = np.floor(shapely.get_coordinates(list(edges)) * CELLS_PER_DEGREE).astype(np.int64)
    return np.concatenate([cells.select("x", "y").to_numpy(), rim])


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

    def __init__(
        self,
        shapes: dict[int, shapely.Geometry],
        *,
        outside_id: int,
        parts_of_towns: Collection[int] = (),
    ) -> None:
        self._outside_id = outside_id
        geometries = np.array(list(shapes.values()), dtype=object)
        largest_first = np.argsort(-shapely.area(geometries), kind="stable")
        self._ids = np.array(list(shapes), dtype=np.int64)[largest_first]
        self._shapes = geometries[largest_first]
        self._bounds = shapely.bounds(self._shapes)
        self._is_part = np.isin(self._ids, list(parts_of_towns))
        shapely.prepare(self._shapes)

    def locate_posts(self, posts: pl.DataFrame) -> pl.Series:
        """Return an area id for each `lon`, `lat` and `precision`.

        A region's or country's centre is in no area, and a city's is in no small part of it.
        """
        points = posts.select(pl.when(pl.col("precision").is_in(LOCAL)).then(pl.col("lon", "lat")))
        is_city = posts["precision"].eq_missing(Precision.CITY.value).to_numpy()
        return pl.Series(self.locate(points["lon"].to_numpy(), points["lat"].to_numpy(), is_city))

    def locate(
        self,
        lon: NDArray[np.float64],
        lat: NDArray[np.float64],
        is_city: NDArray[np.bool_] | None = None,
    ) -> NDArray[np.int64]:
        """Return an area id for each point; `outside_id` for NaN and for points in no area."""
        area_ids = np.full(len(lon), self._outside_id)
        west_to_east = np.argsort(lon)
        sorted_lon, sorted_lat = lon[west_to_east], lat[west_to_east]
        west, south, east, north = self._bounds.T
        firsts, lasts = sorted_lon.searchsorted(west), sorted_lon.searchsorted(east, "right")
        for area in np.flatnonzero(lasts > firsts):
            strip = slice(firsts[area], lasts[area])
            in_box = (sorted_lat[strip] >= south[area]) & (sorted_lat[strip] <= north[area])
            rows = west_to_east[strip][in_box]
            if is_city is not None and self._is_part[area]:
                rows = rows[~is_city[rows]]
            if len(rows):
                is_inside = shapely.intersects_xy(self._shapes[area], lon[rows], lat[rows])
                area_ids[rows[is_inside]] = self._ids[area]
        return area_ids
