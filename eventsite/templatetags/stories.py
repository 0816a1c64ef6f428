"""The parts of an event's page that explain it: its terms, its news and its story."""

from datetime import timedelta
from typing import Any

from django import template
from django.template import Context
from django.utils.translation import ngettext

from detection.models import Event
from eventsite.dashboard.event_page import marks, related
from eventsite.events.reports import Report
from summaries.core.limits import MIN_GIST_POSTS

register = template.Library()

_TOGETHER = timedelta(minutes=30)


@register.inclusion_tag("stories/terms.html", takes_context=True)
def event_terms(context: Context, report: Report) -> dict[str, Any]:
    return _page(context, report) | marks.of_summary(report, context["request"].user.pk)


@register.inclusion_tag("stories/news.html", takes_context=True)
def event_news(context: Context, report: Report) -> dict[str, Any]:
    lead = report.posts_lead
    return _page(context, report) | {
        **marks.of_links(report, context["request"].user.pk, can_annotate=context["can_annotate"]),
        "first": lead is not None and _first(lead),
        "gap": lead and _about(abs(lead)),
    }


@register.inclusion_tag("stories/story.html", takes_context=True)
def event_story(context: Context, report: Report) -> dict[str, Any]:
    story = report.story
    if story is None or report.event.standing != Event.Standing.EVENT:
        return {}
    return _page(context, report) | {
        "story": story,
        "others": related.rest_of_story(story, report.event),
        "nearby": related.nearby_stories(story) if context["can_annotate"] else [],
    }


def _first(posts_lead: timedelta) -> str:
    if abs(posts_lead) < _TOGETHER:
        return "together"
    return "posts" if posts_lead > timedelta(0) else "news"


def _about(gap: timedelta) -> str:
    """Return "3 hours": the gap in one unit, rounded."""
    minutes, hours, days = (round(gap.total_seconds() / unit) for unit in (60, 3_600, 86_400))
    if minutes < 60:
        return ngettext("%(count)s minute", "%(count)s minutes", minutes) % {"count": minutes}
    if hours < 48:
        return ngettext("%(count)s hour", "%(count)s hours", hours) % {"count": hours}
    return ngettext("%(count)s day", "%(count)s days", days) % {"count": days}


def _page(context: Context, report: Report) -> dict[str, Any]:
    passed = {name: context.get(name) for name in ("request", "can_annotate")}
    return passed | {
        "report": report,
        "event": report.event,
        "summary": report.explanation,
        "min_gist_posts": MIN_GIST_POSTS,
    }
