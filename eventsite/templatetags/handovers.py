"""The line on every page that tells a person of the events that they have been given."""

from django import template
from django.contrib.auth.models import User

from eventsite.notifications.handovers import unopened

register = template.Library()
_SHOWN = 3


@register.inclusion_tag("parts/handovers.html")
def handovers(user: User) -> dict[str, object]:
    """Name the latest few. Opening one makes room for the next."""
    return {"given": unopened(user).order_by("-id")[:_SHOWN]}
