"""The geometry of a topic's chart of hourly posts, for a template to draw as SVG."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime

from django.utils import timezone

from detection.models import Event
from detection.models.day import span
from detection.models.topic import ClusteredHour
from detection.pipelines.topics.topic_ranking import hourly_ranks
from eventsite.dashboard.charts.day_chart import HEIGHT, WIDTH, round_step

_HOUR = 3600


@dataclass(frozen=True)
class Hour:
    start: datetime
    posts: int
    growth: int
    share: float  # Of all the hour's posts.
    rank: int
    x: float
    y: float
    height: float


@dataclass(frozen=True)
class HourChart:
    hours: list[Hour]
    bar_width: float
    gridlines: list[tuple[int, float]]  # Count and y.
    marks: list[tuple[datetime, float]]  # Time and x.

    @property
    def peak(self) -> Hour:
        return max(self.hours, key=lambda hour: hour.posts)

    @property
    def hours_first(self) -> int:
        return sum(hour.rank == 1 for hour in self.hours)


def hour_chart(event: Event) -> HourChart | None:
    counts: dict[int, int] = dict(event.topic.hours)
    if not counts:
        return None
    start, stop = span(event.start, event.end)
    first, last = min(int(start.timestamp()), *counts), int(stop.timestamp())
    totals = dict(
        ClusteredHour.objects.filter(start__range=(_time(first), stop)).values_list(
            "start", "posts"
        )
    )
    ranks, scale = _ranks(event), WIDTH / (last - first)
    step = round_step(max(*counts.values(), 4) / 4)
    top = step * math.ceil(max(counts.values()) / step)
    hours = [
        Hour(
            start=_time(hour),
            posts=posts,
            growth=posts - counts.get(hour - _HOUR, 0),
            share=posts / max(totals.get(_time(hour), 0), posts),
            rank=ranks[hour],
            x=round((hour - first) * scale, 1),
            y=round(HEIGHT * (1 - posts / top), 1),
            height=round(HEIGHT * posts / top, 1),
        )
        for hour, posts in counts.items()
    ]
    gridlines = [(count, round(HEIGHT * (1 - count / top), 1)) for count in range(0, top + 1, step)]
    days = (event.end - event.start).days + 1
    every = _HOUR * (6 if days == 1 else 24 * math.ceil(days / 6))
    times = range(int(start.timestamp()), last, every)
    marks = [(timezone.localtime(_time(time)), round((time - first) * scale, 1)) for time in times]
    return HourChart(hours, round(0.85 * _HOUR * scale, 2), gridlines, marks)


def _ranks(event: Event) -> dict[int, int]:
    rivals = Event.objects.alarms().filter(
        topic__isnull=False, start__lte=event.end, end__gte=event.start
    )
    ranks = hourly_ranks([event, *rivals.exclude(id=event.id).select_related("topic")])
    return dict(ranks.filter(topic=event.id).select("hour", "rank").iter_rows())


def _time(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
