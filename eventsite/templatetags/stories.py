"""The parts of an event's page that explain it: its terms, its news and its story."""

from collections import Counter
from datetime import timedelta
from typing import Any

from django import template
from django.template import Context
from django.utils.translation import ngettext

from detection.models import Event
from detection.models.event import EventQuerySet
from eventsite.events.reports import Report
from summaries.core.limits import MIN_GIST_POSTS
from summaries.models import LinkMark, NewsLink, Story, SummaryMark

register = template.Library()

LISTED_EVENTS = 6
OFFERED_STORIES = 40
_MERGE_REACH = timedelta(days=30)
_TOGETHER = timedelta(minutes=30)


@register.inclusion_tag("stories/terms.html", takes_context=True)
def event_terms(context: Context, report: Report) -> dict[str, Any]:
    marks = list(SummaryMark.objects.filter(event=report.event))
    digest = report.summary.digest if report.summary else None
    return _page(context, report) | {
        "mark": next((mark for mark in marks if mark.user_id == _user_id(context)), None),
        "verdicts": Counter("right" if m.is_right else "wrong" for m in marks if m.seen == digest),
    }


@register.inclusion_tag("stories/news.html", takes_context=True)
def event_news(context: Context, report: Report) -> dict[str, Any]:
    """Annotators also get the links that are not shown, so that they can judge those."""
    links = NewsLink.objects.filter(summary__event=report.event).with_votes()
    others = links.exclude(id__in=[link.id for link in report.news]).select_related("article")
    marks = LinkMark.objects.filter(event=report.event, user=_user_id(context))
    mine = dict(marks.values_list("article", "is_right"))
    lead = report.posts_lead
    return _page(context, report) | {
        "links": [(link, mine.get(link.article_id)) for link in report.news],
        "others": [(link, mine.get(link.article_id)) for link in others if context["can_annotate"]],
        "first": lead is not None and _first(lead),
        "gap": lead and _about(abs(lead)),
    }


@register.inclusion_tag("stories/story.html", takes_context=True)
def event_story(context: Context, report: Report) -> dict[str, Any]:
    story = report.story
    if story is None or report.event.standing != Event.Standing.EVENT:
        return {}
    others = story_events(story).exclude(id=report.event.id)
    return _page(context, report) | {
        "story": story,
        "others": others[:LISTED_EVENTS],
        "nearby": nearby_stories(story) if context["can_annotate"] else [],
    }


def story_events(story: Story) -> EventQuerySet:
    events = Event.objects.events().filter(in_story__story=story).strongest_first()
    return events.select_related("summary", "group", "area").defer("area__shape")


def nearby_stories(story: Story) -> list[Story]:
    """Return the stories that this one might be merged with, the nearest in time first."""
    if not (start := story.start) or not (end := story.end):
        return []
    near = Story.objects.current().exclude(id=story.id).order_by("-severity", "id")
    near = near.filter(end__gte=start - _MERGE_REACH, start__lte=end + _MERGE_REACH)

    def gap(other: Story) -> timedelta:
        return max((other.start or end) - end, start - (other.end or start), timedelta(0))

    return sorted(near, key=gap)[:OFFERED_STORIES]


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


def _user_id(context: Context) -> int:
    return int(context["request"].user.pk)


def _page(context: Context, report: Report) -> dict[str, Any]:
    passed = {name: context.get(name) for name in ("request", "can_annotate")}
    return passed | {
        "report": report,
        "event": report.event,
        "summary": report.summary,
        "min_gist_posts": MIN_GIST_POSTS,
    }
