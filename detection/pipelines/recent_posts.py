"""The latest stored posts, at a cost that does not grow with their history."""

import polars as pl

from detection.models import KeywordGroup
from detection.pipelines import bulk, matches
from detection.pipelines.shipped_filters import EVENT
from detection.sources.times import INSTANT

_SCHEMA: bulk.Schema = {"created_at": INSTANT, "id": pl.Int64, "text": pl.String}
# How far back a filter's posts are looked for. The event filter judges every post.
_LATEST_POSTS, _LATEST_FOR_EVENT = 100_000, 30_000


def latest(count: int) -> pl.DataFrame:
    """Return `created_at`, `id` and `text` of the latest posts but retweets, newest first."""
    return bulk.read(
        """
        SELECT created_at, id, text FROM detection_post WHERE NOT is_retweet
        ORDER BY created_at DESC, id DESC LIMIT %(count)s
        """,
        {"count": count},
        _SCHEMA,
    )


def judged_by(filter_name: str, count: int) -> pl.DataFrame:
    """Return the same of a sample of the recent posts that this filter judges.

    An id is a hash, so the lowest are a random sample, and much the same one at the next call.
    """
    groups = list(KeywordGroup.objects.filtered_by(filter_name).values_list("id", flat=True))
    judged, latest = (
        (_ANY_POST, _LATEST_FOR_EVENT) if filter_name == EVENT else (_MATCHED, _LATEST_POSTS)
    )
    return bulk.read(
        f"""
        WITH since AS (
            SELECT coalesce(
                (SELECT created_at FROM detection_post ORDER BY 1 DESC OFFSET %(latest)s LIMIT 1),
                '-infinity'
            ) AS start
        )
        SELECT created_at, id, (
            SELECT text FROM detection_post p WHERE (p.created_at, p.id) = (s.created_at, s.id)
        )
        FROM (SELECT DISTINCT * FROM ({judged} ORDER BY id LIMIT %(count)s) s ORDER BY 1) s
        """,
        {**matches.key_ranges(), "groups": groups, "latest": latest, "count": count},
        _SCHEMA,
    )


_ANY_POST = """
    SELECT created_at, id FROM detection_post
    WHERE created_at >= (SELECT start FROM since) AND NOT is_retweet
"""
_MATCHED = """
    SELECT created_at, post_id AS id FROM detection_match
    WHERE group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
        AND created_at >= (SELECT start FROM since)
"""
