"""Telling the towns that a collection is from apart from those that its posts only mention."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

from detection.core.areas.hulls import centres_of
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.sphere import to_xyz_km

_SAME_TOWN_KM = 25


def is_only_named(cells: pl.DataFrame, gazetteer: Gazetteer) -> NDArray[np.bool_]:
    """Return whether each grid cell's `text_posts`, placed by their text, are mere mentions.

    Where most `posts` are placed by their senders, those show where the collection is from, and a
    town with no sender near it is only mentioned. Failing that, a collection with most of its
    posts in one town is that town's, and only mentions the towns of other countries.
    """
    # Imported here, as most commands build no areas.
    from scipy.spatial import KDTree

    posts, sent = cells["posts"], cells["posts"] - cells["text_posts"]
    lon, lat = centres_of(cells).T
    if 2 * sent.sum() > posts.sum():
        xyz = to_xyz_km(lon, lat)
        km, _ = KDTree(xyz[sent.to_numpy() > 0]).query(xyz)
        return np.asarray(km > _SAME_TOWN_KM)
    near = gazetteer.nearest(lon, lat).with_columns(posts)
    home = near.filter(2 * pl.col("posts").sum().over("town") > posts.sum())["country"]
    return (near["country"] != home[0]).to_numpy() if len(home) else np.zeros(len(cells), bool)
