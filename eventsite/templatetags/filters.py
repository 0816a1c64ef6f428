"""The button that corrects a filter's verdict on one post."""

from typing import Any

from django import template

from detection.models import Event
from detection.pipelines.filters.shipped_filters import EVENT

register = template.Library()


@register.inclusion_tag("filters/correct.html", takes_context=True)
def correct_post(context: template.Context, event: Event, post: dict[str, Any]) -> dict[str, Any]:
    """`post` is one of `PostSet.of_event(event).rows()`. A viewer gets nothing."""
    return {
        **{name: context.get(name) for name in ("can_annotate", "csrf_token")},
        "name": event.group.event_type.filter_name if event.group else EVENT,
        "post": {"created_at": post["created_at"], "id": post["post_id"]},
        "kept": post["kept"],
    }
