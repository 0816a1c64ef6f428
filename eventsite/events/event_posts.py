"""All the posts of an event of either kind, for paging and searching."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet, Subquery, Value

from detection.models import Event, Match, Post, TopicPost
from detection.models.day import span
from detection.models.erasure import RemovedPost
from detection.pipelines.events.posts import member_area_ids

Posts = QuerySet[Any, dict[str, Any]]
_ALL = 2**62


def posts_of(event: Event) -> Posts:
    """Return `created_at`, `post_id`, `kept`, `text` and `external_id`, oldest first.

    Those that the filter dropped are included, with `kept` false.
    """
    start, stop = span(event.start, event.end)
    days = {"created_at__gte": start, "created_at__lt": stop}
    members: Any
    if event.group_id is None:
        is_removed = Exists(RemovedPost.objects.filter(post_id=OuterRef("post_id")))
        members = TopicPost.objects.filter(~is_removed, topic__event=event)
        members = members.annotate(kept=Value(True))
    else:
        members = Match.objects.filter(
            group=event.group_id, area__in=member_area_ids(event.area, event.neighbour_ids)
        )
    post = Post.objects.filter(created_at=OuterRef("created_at"), id=OuterRef("post_id"), **days)
    rows: Posts = (
        members.filter(**days)
        .annotate(**{name: Subquery(post.values(name)) for name in ("text", "external_id")})
        .order_by("created_at", "post_id")
        .values("created_at", "post_id", "kept", "text", "external_id")
    )
    return rows


def ids_holding(posts: Posts, words: Sequence[str], limit: int) -> list[int]:
    """Return the ids of the first of these posts that hold every word, in any letter case.

    Text has no index. Under a limit PostgreSQL sorts before it reads a text, so it reads the
    texts in the order of the disk, and none after the last that is wanted.
    """
    inner, params = posts.values("post_id", "text")[:_ALL].query.sql_with_params()
    patterns = [f"%{connection.ops.prep_for_like_query(word)}%" for word in words]
    with connection.cursor() as cursor:
        cursor.execute(
            f"""
            SELECT ARRAY(
                SELECT post_id FROM ({inner}) posts
                WHERE upper(text) LIKE ALL(ARRAY(SELECT upper(unnest(%s::text[])))) LIMIT %s
            )
            """,
            [*params, patterns, limit],
        )
        return list(cursor.fetchone()[0])
