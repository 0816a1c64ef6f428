"""The latest stored posts, at a cost that does not grow with their history."""

from functools import lru_cache

import polars as pl

from detection.core.languages import shares
from detection.models import KeywordGroup
from detection.pipelines.db import bulk
from detection.pipelines.filters.shipped_filters import EVENT
from detection.pipelines.keywords import matches
from detection.pipelines.posts.post_store import schema_of

_SCHEMA = schema_of("created_at", "id", "text", "lang")


def latest(count: int) -> pl.DataFrame:
    """Return `created_at`, `id`, `text` and `lang` of the latest original posts, newest first."""
    return bulk.read(
        """
        SELECT created_at, id, text, lang FROM detection_post WHERE NOT is_retweet
        ORDER BY created_at DESC, id DESC LIMIT %(count)s
        """,
        {"count": count},
        _SCHEMA,
    )


def languages() -> list[shares.Share]:
    """Return the share of each language among the latest posts."""
    return _languages(tuple(latest(shares.SAMPLE).select("text", "lang").rows()))


@lru_cache(maxsize=1)
def _languages(rows: tuple[tuple[str, str | None], ...]) -> list[shares.Share]:
    return shares.shares(pl.DataFrame(rows, schema_of("text", "lang"), orient="row"))


def judged_by(filter_name: str, count: int) -> pl.DataFrame:
    """Return the same of a sample of the recent posts that this filter judges.

    An id is a hash, so the lowest are a random sample, and much the same one at the next call.
    """
    groups = list(KeywordGroup.objects.filtered_by(filter_name).values_list("id", flat=True))
    return bulk.read(
        f"""
        SELECT created_at, id, (
            SELECT text FROM detection_post p WHERE (p.created_at, p.id) = (s.created_at, s.id)
        ), (
            SELECT lang FROM detection_post p WHERE (p.created_at, p.id) = (s.created_at, s.id)
        )
        FROM ({_ANY_POST if filter_name == EVENT else _MATCHED} ORDER BY id LIMIT %(count)s) s
        """,
        {**matches.key_ranges(), "groups": groups, "count": count},
        _SCHEMA,
    )


_ANY_POST = """
    SELECT * FROM (
        SELECT created_at, id FROM detection_post WHERE NOT is_retweet
        ORDER BY created_at DESC, id DESC LIMIT 30000
    ) latest
"""
# Few posts match, so these are looked for further back.
_MATCHED = """
    SELECT DISTINCT created_at, post_id AS id FROM detection_match
    WHERE group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
        AND created_at >= coalesce(
            (SELECT created_at FROM detection_post ORDER BY 1 DESC OFFSET 100000 LIMIT 1),
            '-infinity'
        )
"""
