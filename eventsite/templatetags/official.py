"""Official counts beside the posts, wherever an event or a story is shown."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import Any

from django import template

from detection.core.alarms.succession import overlap
from detection.models import Event, KeywordGroup, OfficialSeries
from detection.pipelines.official.beside_posts import side_by_side
from detection.pipelines.official.whereabouts import areas_of_posts
from eventsite.dashboard.charts.official_chart import official_chart
from eventsite.events.reports import Report

register = template.Library()

_SERIES_SHOWN = 3
_PERIODS_BEFORE, _PERIODS_AFTER = 60, 8


@register.inclusion_tag("counts/official/cards.html")
def event_counts(event: Event) -> dict[str, Any]:
    return _cards([event])


@register.inclusion_tag("counts/official/cards.html")
def story_counts(reports: Sequence[Report]) -> dict[str, Any]:
    return _cards(sorted((report.event for report in reports), key=lambda e: -e.severity))


def card(
    series: OfficialSeries, group: KeywordGroup | None, first: date, last: date
) -> dict[str, Any]:
    """Return what `counts/official/card.html` shows of a series on these days."""
    both = side_by_side(series, group)
    events = list(Event.objects.events().filter(series=series))
    chart = official_chart(both.periods, series.days, events, first, last)
    return {"series": series, "group": group, "both": both, "chart": chart}


def _cards(events: list[Event]) -> dict[str, Any]:
    """Draw the series that rose, then those of these events' groups and areas."""
    risen = dict.fromkeys(event.official_series for event in events if event.is_official)
    of_posts = [event for event in events if event.group_id and not event.is_official]
    alike = OfficialSeries.objects.filter(group__in={event.group_id for event in of_posts})
    areas = {event.area_id for event in of_posts}
    cards = []
    for series in [*risen, *(s for s in alike.order_by("name")[:20] if s not in risen)]:
        if series not in risen and areas.isdisjoint(a.id for a in areas_of_posts(series.place)):
            continue
        start, end = min(e.start for e in events), max(e.end for e in events)
        first = start - timedelta(_PERIODS_BEFORE * series.days)
        shown = card(series, series.group, first, end + timedelta(_PERIODS_AFTER * series.days))
        shown["both_rose"] = any(
            own.series_id == series.id and own.group_id == other.group_id and overlap(own, other)
            for own in events
            for other in of_posts
        )
        cards += [shown] if shown["chart"] else []
        if len(cards) == _SERIES_SHOWN:
            break
    return {"cards": cards}
