"""Giving posts their places."""

import polars as pl

from detection.core.geo import placer
from detection.core.geo.precision import PlacedBy
from detection.pipelines.db import bulk
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.keywords import matches
from detection.pipelines.places import region
from detection.pipelines.posts import post_store
from detection.pipelines.topics import updating


def place(posts: pl.DataFrame, stored: region.Stored) -> pl.DataFrame:
    """Settle `lon`, `lat`, `place`, `precision` and `placed_by`.

    This makes no query, and opens the gazetteer only when a post needs it.
    """
    return placer.place(posts, lambda: stored.scope().geotagger)


def place_again() -> int:
    """Redo the stored posts that were placed by their text or not at all. Return how many moved.

    Profiles are not stored, so they are of no help this time.
    """
    stored, moved = region.Stored.load(), 0
    columns = ["created_at", "id", "text", *placer.PLACE_COLUMNS]
    is_by_text = pl.col("placed_by").eq_missing(PlacedBy.TEXT.value)
    with locked(Lock.TOPICS), locked(Lock.POSTS):
        for posts in post_store.batches(columns):
            old = posts.filter(is_by_text | pl.col("lon").is_null())
            unplaced = old.select("created_at", "id", "text", pl.when(~is_by_text).then("place"))
            new = place(unplaced, stored)
            changed = new.filter(
                new["lon"].ne_missing(old["lon"]) | new["lat"].ne_missing(old["lat"])
            )
            _update(changed)
            moved += len(changed)
        if moved:
            matches.relocate(matches.key_ranges())
            updating.place_again()
    return moved


def _update(posts: pl.DataFrame) -> None:
    if posts.is_empty():
        return
    bulk.execute(
        """
        UPDATE detection_post p
        SET (lon, lat, place, precision, placed_by)
            = (n.lon, n.lat, n.place, n.precision, n.placed_by)
        FROM json_to_recordset(%(rows)s) AS n (
            created_at timestamptz, id bigint, lon float8, lat float8,
            place text, precision text, placed_by text
        )
        WHERE (p.created_at, p.id) = (n.created_at, n.id)
            AND p.created_at BETWEEN %(first)s AND %(last)s
        """,
        {
            "rows": posts.select("created_at", "id", *placer.PLACE_COLUMNS).write_json(),
            "first": posts["created_at"].min(),
            "last": posts["created_at"].max(),
        },
    )
