"""The parts of an event's page that only a topic has: its hours, its timeline and its features."""

from typing import Any

from django import template
from django.template import Context

from detection.core.topics import verdict
from detection.models import Event
from eventsite.dashboard.charts.hour_chart import hour_chart
from eventsite.dashboard.event_page.topic_timeline import frames_of
from eventsite.events.reports import Report

register = template.Library()


@register.inclusion_tag("topics/hours.html", takes_context=True)
def topic_hours(context: Context, event: Event) -> dict[str, Any]:
    chart = hour_chart(event) if hasattr(event, "topic") else None
    return {"chart": chart, "event": event, "time_zone": context.get("time_zone")}


@register.inclusion_tag("topics/timeline.html")
def topic_timeline(report: Report) -> dict[str, Any]:
    return {"frames": frames_of(report)}


@register.inclusion_tag("topics/features.html", takes_context=True)
def topic_features(context: Context, event: Event) -> dict[str, Any]:
    if not hasattr(event, "topic") or not event.topic.features:
        return {}
    features = verdict.Features(**event.topic.features)
    needed = verdict.plausibility_needed(event.topic.baseline_days)
    return {name: context.get(name) for name in ("request", "can_annotate")} | {
        "event": event,
        "features": features,
        "needed": needed,
        "min_severity": verdict.MIN_SEVERITY,
        "has_past": event.topic.baseline_days >= verdict.MIN_PAST_DAYS,
        "is_small": event.severity < verdict.MIN_SEVERITY,
        "is_implausible": features.plausibility < needed,
    }
