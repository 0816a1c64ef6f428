"""`/api/v1/events/ID/posts/`."""

from datetime import UTC, datetime
from typing import Any

from django.db.models import Q
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from detection.models import Event
from detection.pipelines.events.posts import PostSet, ids_holding
from eventsite.api import paging
from eventsite.api.base import ApiView
from eventsite.api.serializers import PostSerializer
from eventsite.events.search import MAX_SEARCH_CHARACTERS


class EventPostSerializer(PostSerializer):
    kept = serializers.BooleanField(help_text="False if a filter dropped it from the count.")


class PostQuery(paging.PageSize):
    cursor = serializers.RegexField(
        "^-?[0-9]{1,10}_-?[0-9]{1,19}$", required=False, help_text="From `next`."
    )
    q = serializers.CharField(
        required=False, max_length=MAX_SEARCH_CHARACTERS, help_text="Text that a post must hold."
    )
    dropped = serializers.BooleanField(default=False, help_text="Also posts that a filter dropped.")


class EventPostList(ApiView):
    @extend_schema(
        "list_event_posts", parameters=[PostQuery], responses=paging.page_of(EventPostSerializer)
    )
    def get(self, request: Request, id: int) -> Response:
        """The posts behind an event or alarm, oldest first, without authors or coordinates."""
        query = PostQuery.of_query(request)
        posts = PostSet.of_event(get_object_or_404(Event, id=id)).rows()
        if not query["dropped"]:
            posts = posts.filter(kept=True)
        if "cursor" in query:
            posts = posts.filter(_after(query["cursor"]))
        if "q" in query:
            posts = posts.filter(
                post_id__in=ids_holding(posts, [query["q"]], query["page_size"] + 1)
            )
        found = list(posts[: query["page_size"] + 1])
        shown = found[: query["page_size"]]
        following = paging.link(request, _cursor(shown[-1])) if len(found) > len(shown) else None
        return Response({"next": following, "results": EventPostSerializer(shown, many=True).data})


def _cursor(post: dict[str, Any]) -> str:
    """Posts are stored to the second. `CursorPagination` loops on over 1,000 that share one."""
    return f"{post['created_at'].timestamp():.0f}_{post['post_id']}"


def _after(cursor: str) -> Q:
    second, post_id = map(int, cursor.split("_"))
    time = datetime.fromtimestamp(second, UTC)
    return Q(created_at__gte=time) & (Q(created_at__gt=time) | Q(post_id__gt=post_id))
