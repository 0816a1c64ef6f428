"""Scoring official series, and keeping their events up to date."""

from collections import defaultdict
from dataclasses import asdict
from datetime import date, datetime, timedelta

import polars as pl

from detection.core.alarms.count_table import score_table
from detection.core.calibrated import memory
from detection.core.method import Method
from detection.core.official.rises import Rise, find_rises
from detection.models import Event, OfficialSeries
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.events.reconcile import reconcile_official
from detection.pipelines.official import storing, whereabouts
from detection.pipelines.places import local_holidays
from detection.sources.holidays import holidays_of

_SCORES = {"day": pl.String, **dict.fromkeys(("count", "expected", "threshold"), pl.Float64)}


def watch_official_series(method: Method, *, now: datetime) -> None:
    """Score all series again if any has changed, since they are each other's peers.

    Together they have a workload of their own, as large as that of the posts. A few series would
    spend it on trifles, so each gets at most one false event a year.
    """
    with locked(Lock.OFFICIAL):
        series = list(OfficialSeries.objects.defer("scores").order_by("id"))
        if not series:
            return
        settings = asdict(method) | {
            "model": memory.VERSION,
            "holidays": local_holidays.of_region(),
        }
        if all(each.settings == settings for each in series):
            return
        by_place = {place: whereabouts.holiday_codes(place) for place in {s.place for s in series}}
        families = defaultdict(list)
        for each in series:
            families[each.days, *by_place[each.place]].append(each)
        found = []
        for family in families.values():
            scored = _scored(family, by_place[family[0].place], method, len(family) / len(series))
            for each in family:
                each.settings, rows = settings, scored.filter(series=each.id)
                each.scores = (
                    rows.select(*_SCORES).cast({"day": pl.String}).to_dict(as_series=False)
                )
                found += _events(each, rows)
        OfficialSeries.objects.bulk_update(series, ["settings", "scores"], batch_size=50)
        reconcile_official(found, now=now)


def scores_of(series: OfficialSeries) -> pl.DataFrame:
    """Return each period's first `day`, `count`, `expected` and `threshold`, as last scored."""
    return pl.DataFrame(series.scores or None, _SCORES).with_columns(
        pl.col("day").str.to_date("%F")
    )


def _scored(
    family: list[OfficialSeries], holiday_codes: list[str], method: Method, share: float
) -> pl.DataFrame:
    rows = storing.current_counts([each.id for each in family]).rename({"series_id": "series"})
    rows = rows.with_columns(step=pl.col("day").dt.epoch("d").cast(pl.Int64), days=family[0].days)
    days = rows["day"].sort()
    holidays = holidays_of(holiday_codes, days[0], days[-1]) if len(rows) else None
    detector = "calibrated" if method.is_best else "c2"
    workload = min(method.false_events_per_month * share, len(family) / 12)
    scores = score_table(rows, detector, workload, holidays)
    return rows.hstack(scores.with_columns(pl.col(pl.Float64).round(2)))


def _events(series: OfficialSeries, scored: pl.DataFrame) -> list[Event]:
    if scored.is_empty() or not (rises := find_rises(scored, series.days)):
        return []
    area = whereabouts.area(series.place)
    return [
        Event(
            series=series,
            group_id=series.group_id,
            area=area,
            scope=Event.Scope.NATIONWIDE if area.is_everywhere else Event.Scope.LOCAL,
            standing=Event.Standing.EVENT,
            start=rise.start,
            end=rise.end,
            risen_days=pl.date_range(rise.start, rise.end, eager=True).to_list(),
            severity=rise.severity,
            is_provisional=_reaches_latest(rise, scored["day"][-1], series.days),
            rise=_figures(rise, series),
            settings=series.settings,
            **dict.fromkeys(("post_count", "expected_count", "post_digest"), 0),
        )
        for rise in rises
    ]


def _reaches_latest(rise: Rise, latest: date, days: int) -> bool:
    return rise.end >= latest + timedelta(days - 1)


def _figures(rise: Rise, series: OfficialSeries) -> dict[str, object]:
    figures = {k: v for k, v in asdict(rise).items() if k not in ("start", "end", "severity")}
    named = {"series": series.name, "days": series.days}
    return figures | named | {"peak_day": rise.peak_day.isoformat(), "kind": rise.kind.value}
