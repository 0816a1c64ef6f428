"""The parts of a page that say what is reported of an outbreak."""

from dataclasses import replace
from datetime import timedelta
from typing import Any

import numpy as np
from django import template
from django.db.models import F
from django.utils.translation import gettext_lazy as _

from detection.core.outbreaks.trend import Trend
from detection.models import Event
from detection.models.day import days_from
from detection.pipelines.alarms.series_days import SeriesDays
from eventsite.dashboard.charts.day_chart import Chart, count_chart
from eventsite.events.outbreaks import CHARTED_DAYS, OutbreakFacts
from eventsite.events.reports import Report
from summaries.pipelines.stories.grouping import SAME_OUTBREAK_WITHIN

register = template.Library()

_LISTED = 10
_TRENDS = {
    Trend.NEW: _("Newly reported"),
    Trend.GROWING: _("Growing"),
    Trend.STEADY: _("Steady"),
    Trend.FADING: _("Fading"),
    Trend.QUIET: _("No recent reports"),
    Trend.UNKNOWN: _("Trend unknown"),
}
_VERIFICATIONS = {
    "public": _("Unverified"),
    "news": _("In the news"),
    "official": _("Official source"),
}


@register.filter
def trend_name(trend: Trend) -> str:
    return str(_TRENDS[trend])


@register.filter
def verification_name(verification: str) -> str:
    return str(_VERIFICATIONS[verification])


@register.inclusion_tag("outbreaks/facts.html")
def outbreak_facts(report: Report, is_brief: bool = False) -> dict[str, Any]:
    if not report.outbreak:
        return {}
    return {
        "report": report,
        "chart": _chart(report.event, report.outbreak),
        "elsewhere": [] if is_brief else _elsewhere(report),
    }


def _chart(event: Event, outbreak: OutbreakFacts) -> Chart:
    length = max((event.end - event.start).days + 1, CHARTED_DAYS)
    days = days_from(event.end - timedelta(length - 1), event.end)
    daily = outbreak.daily
    coverage = ["collected" if d in daily or d in outbreak.collected else "missing" for d in days]
    counts = np.array(
        [[daily.get(d, 0 if d in outbreak.collected else np.nan) for d in days]], float
    )
    usual = np.full_like(counts, event.expected_count / ((event.end - event.start).days + 1))
    unknown = np.full_like(counts, np.nan)
    series = SeriesDays(days, coverage, counts, usual, unknown, unknown, unknown)
    return replace(count_chart(series, [event]), is_of_texts=True)


def _elsewhere(report: Report) -> list[Event]:
    """Return the lead of each other story of this disease at about the same time."""
    event = report.event
    near = (
        Event.objects.events()
        .outbreaks()
        .filter(
            group=event.group_id,
            in_story__story__start__lte=event.end + SAME_OUTBREAK_WITHIN,
            in_story__story__end__gte=event.start - SAME_OUTBREAK_WITHIN,
            in_story__story__lead=F("id"),
        )
    )
    others = near.exclude(id=event.id).exclude(in_story__story=report.story_id)
    return list(others.select_related("summary").strongest_first()[:_LISTED])
