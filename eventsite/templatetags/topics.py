"""The parts of an event's page that only a topic has: its hours, its timeline and its features."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django import template
from django.template import Context

from detection.core.topics import verdict
from detection.models import Event, Post
from eventsite.dashboard.charts.hour_chart import hour_chart
from eventsite.events.reports import Report
from summaries.models import NewsLink
from summaries.models.topic_summary import Timeline

register = template.Library()


@dataclass(frozen=True)
class Frame:
    start: datetime
    stop: datetime
    posts: int
    terms: list[tuple[str, float]]
    top: list[Post]
    news: list[NewsLink]

    @property
    def last_moment(self) -> datetime:
        return self.stop - timedelta(seconds=1)


@register.inclusion_tag("topics/hours.html", takes_context=True)
def topic_hours(context: Context, event: Event) -> dict[str, Any]:
    chart = hour_chart(event) if hasattr(event, "topic") else None
    return {"chart": chart, "event": event, "time_zone": context.get("time_zone")}


@register.inclusion_tag("topics/timeline.html")
def topic_timeline(report: Report) -> dict[str, Any]:
    is_topic = report.event.kind == Event.Kind.TOPIC
    timeline = Timeline.objects.filter(event=report.event).first() if is_topic else None
    return {"frames": _frames(timeline.frames, report.news) if timeline else []}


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


def _frames(stored: list[dict[str, Any]], news: list[NewsLink]) -> list[Frame]:
    """An article goes in the last frame to begin before it. An erased post is left out."""
    keys = [[(datetime.fromisoformat(time), id_) for time, id_ in frame["top"]] for frame in stored]
    posts = Post.objects.by_key(key for of_frame in keys for key in of_frame)
    frames = [
        Frame(
            datetime.fromisoformat(frame["start"]),
            datetime.fromisoformat(frame["stop"]),
            frame["posts"],
            frame["terms"],
            top=[posts[key] for key in of_frame if key in posts],
            news=[],
        )
        for frame, of_frame in zip(stored, keys, strict=True)
    ]
    for link in sorted(news, key=lambda link: link.article.published_at) if frames else []:
        begun = [frame for frame in frames if frame.start <= link.article.published_at]
        (begun or frames[:1])[-1].news.append(link)
    return frames
