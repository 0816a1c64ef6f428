"""An official series beside the posts of the same keyword group and place."""

from dataclasses import dataclass
from datetime import timedelta

import numpy as np
import polars as pl
from django.db.models import Sum

from detection.core.official.agreement import Agreement, agreement, period_sums
from detection.models import Area, DailyCount, KeywordGroup, OfficialSeries
from detection.pipelines.alarms.calendars import whole_days
from detection.pipelines.official import whereabouts
from detection.pipelines.official.watching import scores_of


@dataclass(frozen=True)
class SideBySide:
    periods: pl.DataFrame  # `scores_of` the series, with each period's `posts`.
    areas: list[Area]
    agreement: Agreement | None


def side_by_side(series: OfficialSeries, group: KeywordGroup | None) -> SideBySide:
    """Posts are null for a period in which they were not collected, and without a group or area."""
    periods = scores_of(series).with_columns(posts=pl.lit(None, pl.Float64))
    days = sorted(whole_days())
    areas = whereabouts.areas_of_posts(series.place) if group else []
    if not (days and areas and len(periods)):
        return SideBySide(periods, areas, None)
    counts = DailyCount.objects.filter(group=group, area__in=areas)
    by_day = dict(counts.values_list("day").annotate(Sum("post_count")))
    posts = np.full((days[-1] - days[0]) // timedelta(1) + 1, np.nan)
    posts[[(day - days[0]).days for day in days]] = [by_day.get(day, 0) for day in days]
    starts = (periods["day"] - days[0]).dt.total_days().to_numpy()
    return SideBySide(
        periods.with_columns(
            posts=pl.Series(period_sums(posts, starts, series.days)).fill_nan(None)
        ),
        areas,
        agreement(starts, periods["count"].to_numpy(), series.days, posts),
    )
