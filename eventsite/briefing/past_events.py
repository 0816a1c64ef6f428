"""Events as they stood on a past day, with their counts. The copies made here are never saved.

Past figures are not stored, so they are worked out from the counts. Severity is scaled by how the
highest count so far compares with the highest of all.
"""

from copy import copy
from dataclasses import dataclass, replace
from datetime import date, timedelta

import polars as pl

from detection.models import Event, OfficialSeries
from detection.models.day import days_from
from detection.models.event import EventQuerySet
from detection.pipelines.official.watching import scores_of
from eventsite.briefing.latest_reports import with_latest_reports
from eventsite.briefing.period import Period
from eventsite.dashboard.charts.sparklines import daily_posts
from eventsite.events.reports import Report, reports, with_explanations

CHART_BARS = 28
_DECLINING_AFTER = timedelta(weeks=2)


@dataclass(frozen=True)
class PastEvent:
    report: Report
    # By day, or by each official period's first day. None was not collected.
    counts: dict[date, int | None]


def past_events(events: EventQuerySet, period: Period, collected: set[date]) -> list[PastEvent]:
    """Return these events, which began by the period's last day, without anything later."""
    until = period.until
    found = with_latest_reports(list(reports(with_explanations(events), until)), period)

    def days_of(event: Event) -> list[date]:
        """Its own days, its chart's, and those that its growth is held against."""
        last = min(until, event.end + timedelta(CHART_BARS // 2))
        compared = max(period.since - period.length, event.start - timedelta(CHART_BARS))
        first = min(event.start, last - timedelta(CHART_BARS - 1), compared)
        return days_from(first, max(last, event.end))

    posts = daily_posts([report.event for report in found], days_of)
    series = OfficialSeries.objects.in_bulk({report.event.series_id for report in found} - {None})
    return [
        _of_agency(report, series[report.event.series_id], until)
        if report.event.series_id
        else _of_posts(report, posts[report.event.id], period, collected)
        for report in found
    ]


def _of_posts(
    report: Report, posts: dict[date, int], period: Period, collected: set[date]
) -> PastEvent:
    """An outbreak keeps each day's figures. Any other's usual count is shared among its days."""
    event, until = copy(report.event), period.until
    if outbreak := report.outbreak:
        event.end, event.post_count = max(outbreak.daily, default=until), outbreak.post_count
        # It is ranked by the period's reports, or an old outbreak would always come first.
        recent = {day: tally for day, tally in outbreak.tallies.items() if day >= period.since}
        event.severity = replace(outbreak, tallies=recent or outbreak.tallies).severity
    elif event.end > until:
        whole = [posts[day] for day in days_from(event.start, event.end)]
        so_far = whole[: (until - event.start).days + 1]
        event.end, event.post_count, event.is_provisional = until, sum(so_far), False
        event.author_count = event.voice_count = None
        event.expected_count *= len(so_far) / len(whole)
        event.severity *= max(so_far) / max(*whole, 1)
    counts = {day: n if n or day in collected else None for day, n in posts.items() if day <= until}
    return PastEvent(replace(report, event=event), counts)


def _of_agency(report: Report, series: OfficialSeries, until: date) -> PastEvent:
    """A week counts from its first day."""
    event = copy(report.event)
    periods = scores_of(series).filter(pl.col("day") <= until)
    own = periods.filter(pl.col("day") >= event.start).drop_nulls("count")
    if event.end > until and len(own):
        peak = own.row(own["count"].arg_max() or 0, named=True)
        event.end = until
        event.severity *= peak["count"] / (event.rise["peak_count"] or 1)
        event.rise = event.rise | {
            "count": own["count"].sum(),
            "expected": own["expected"].sum(),
            "peak_day": peak["day"].isoformat(),
            "peak_count": peak["count"],
            "stage": "declining" if until - peak["day"] >= _DECLINING_AFTER else "rising",
        }
    counts = periods.select("day", pl.col("count").round().cast(pl.Int64)).tail(CHART_BARS)
    return PastEvent(replace(report, event=event), dict(counts.iter_rows()))
