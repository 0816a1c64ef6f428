"""The few weeks of daily counts beside each event in a list."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import reduce
from operator import or_

from django.db.models import Q
from django.utils import timezone

from detection.models import DailyCount, Event, Topic
from eventsite.events.outbreaks import stored_tallies

DAYS, DAYS_AFTER = 24, 2
HEIGHT = 30

DaysOf = Callable[[Event], list[date]]


@dataclass(frozen=True)
class Sparkline:
    usual: str  # SVG paths, one unit a day.
    alarm: str


def sparklines(events: Sequence[Event]) -> dict[int, Sparkline]:
    """Return each event's by its id, in two queries."""
    posts = daily_posts(events, _days)
    drawn = {}
    for event in events:
        if event.is_official:
            continue
        counts = posts[event.id]
        scale = HEIGHT / max(*counts.values(), 1)
        paths = {True: "", False: ""}
        for x, (day, count) in enumerate(counts.items()):
            if count:
                height = max(count * scale, 1)
                paths[event.start <= day <= event.end] += f"M{x},{HEIGHT}v-{height:.1f}h.8V{HEIGHT}"
        drawn[event.id] = Sparkline(usual=paths[False], alarm=paths[True])
    return drawn


def daily_posts(events: Sequence[Event], days_of: DaysOf) -> dict[int, dict[date, int]]:
    """Return, by each event's id, its series' or its topic's posts on a run of days."""
    of_series, of_topic = _series_counts(events, days_of), _topic_counts(events)
    return {
        event.id: {
            day: of_topic[event.id, day]
            if event.is_topic
            else sum(of_series.get((event.group_id or 0, area, day), 0) for area in _areas(event))
            for day in days_of(event)
        }
        for event in events
        if not event.is_outbreak
    } | {event.id: _reports(event, days_of(event)) for event in events if event.is_outbreak}


def _reports(event: Event, days: Iterable[date]) -> dict[date, int]:
    """An outbreak counts its articles too."""
    tallies = stored_tallies(event.outbreak_findings)
    return {
        day: tallies[day].posts + tallies[day].articles if day in tallies else 0 for day in days
    }


def _areas(event: Event) -> list[int]:
    return [event.area_id, *event.neighbour_ids]


def _days(event: Event) -> list[date]:
    return [event.end + timedelta(DAYS_AFTER - back) for back in reversed(range(DAYS))]


def _series_counts(events: Sequence[Event], days_of: DaysOf) -> dict[tuple[int, int, date], int]:
    wanted = (
        Q(group=event.group_id, area__in=_areas(event), day__range=(days[0], days[-1]))
        for event in events
        if not (event.is_topic or event.is_official) and (days := days_of(event))
    )
    rows = DailyCount.objects.filter(reduce(or_, wanted, Q(day__in=[])))
    return {
        (group, area, day): count
        for group, area, day, count in rows.values_list("group", "area", "day", "post_count")
    }


def _topic_counts(events: Sequence[Event]) -> Counter[tuple[int, date]]:
    topics = Topic.objects.filter(event__in=[event.id for event in events if event.is_topic])
    counts: Counter[tuple[int, date]] = Counter()
    zone = timezone.get_current_timezone()
    for event_id, hours in topics.values_list("event", "hours"):
        for seconds, posts in hours:
            counts[event_id, datetime.fromtimestamp(seconds, zone).date()] += posts
    return counts
