"""All the posts of an event of either kind, for paging and searching."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery, Value

from detection.models import Event, Match, Post, TopicPost
from detection.models.day import span
from detection.models.erasure import RemovedPost
from detection.pipelines.event_posts import member_area_ids


def posts_of(event: Event) -> QuerySet[Any, dict[str, Any]]:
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
    rows: QuerySet[Any, dict[str, Any]] = (
        members.filter(**days)
        .annotate(**{name: Subquery(post.values(name)) for name in ("text", "external_id")})
        .order_by("created_at", "post_id")
        .values("created_at", "post_id", "kept", "text", "external_id")
    )
    return rows
