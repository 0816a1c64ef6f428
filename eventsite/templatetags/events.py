"""Events in words, for templates."""

import re
from urllib.parse import urlsplit

from django import template
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.utils import timezone
from django.utils.html import escape, format_html
from django.utils.translation import gettext

from detection.models import EVERYWHERE, Event
from eventsite.dashboard import wording
from eventsite.dashboard.overview import levels
from eventsite.events.reports import story_title, title_of
from eventsite.events.titles import group_name, what_was_counted

register = template.Library()
register.filter("days", wording.days_of)
register.filter("until", wording.days_between)
register.filter("event_title", title_of)
register.filter(story_title)
register.filter(group_name)
register.filter(what_was_counted)
register.filter("level", levels.level)
register.filter("workload", wording.workload)


@register.filter
def size(event: Event) -> str:
    return wording.size_of(event, timezone.localdate())


@register.filter
def member_title(event: Event) -> str:
    """Among a story's events, whose titles are alike, an alarm is told by what was counted."""
    return title_of(event) if event.is_topic or event.is_outbreak else what_was_counted(event)


@register.filter
def summary_html(summary: str) -> str:
    """Set a summary's quotation apart, since it may run the other way from the page."""
    parts = re.fullmatch(r"(?s)([“«].*[”»])(.*)", summary)
    if not parts:
        return escape(summary)
    return format_html('<bdi>{}</bdi><span class="size">{}</span>', *parts.groups())


@register.filter
def level_name(severity: float) -> str:
    return str(levels.NAMES[levels.level(severity)])


@register.filter
def area_name(name: str) -> str:
    return gettext("Everywhere") if name == EVERYWHERE else name


@register.filter
def lookup(mapping: dict[object, object], key: object) -> object:
    return mapping.get(key)


@register.filter
def is_web_address(text: str) -> bool:
    """Only such text may become a link."""
    try:
        URLValidator(schemes=["http", "https"])(text)
    except ValidationError:
        return False
    return True


@register.filter
def host(web_address: str) -> str:
    return (urlsplit(web_address).hostname or "").removeprefix("www.")
