"""The unfinished day, and how much of an ordinary day's posts have come by this time."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

import numpy as np
import polars as pl
from django.db.models import Max
from django.utils import timezone
from scipy.special import ndtr

from detection.core.calibrated import evidence, hourly, rhythm
from detection.core.calibrated.tails import Array
from detection.core.text.voices import Voices
from detection.models import Event, Post
from detection.models.day import span
from detection.models.erasure import first_kept_day
from detection.pipelines.alarms.watched import Watched
from detection.pipelines.db import bulk
from detection.pipelines.events.posts import PostSet
from detection.pipelines.imports.file_sources import IN_SOURCE, members

_RHYTHM_DAYS = 7
_STEP = timedelta(minutes=15)


@dataclass(frozen=True)
class Today:
    day: date
    share: float  # Of all posts.
    group_shares: Array


def load_today(watched: Watched, day: date) -> Today:
    """The day is judged up to the quarter of an hour in which its latest post falls.

    So a collector that is behind makes no shortfall, and the same posts give the same result.
    """
    start = span(day, day)[0]
    latest = Post.objects.on_days(day, day).aggregate(at=Max("created_at", default=start))["at"]
    # Times in one zone subtract by the clock on the wall, which is what people post by.
    clock = timezone.localtime(latest, start.tzinfo) - start
    clock = (clock // _STEP + 1) * _STEP
    calendar = watched.calendar
    columns = np.flatnonzero(~np.isnan(calendar.volume[: calendar.column(day)]))[-_RHYTHM_DAYS:]
    starts = [span(calendar.day(column), day)[0] for column in columns]
    everywhere = [len(watched.areas) - 1]
    groups = list(range(len(watched.groups)))
    first = columns[0] if len(columns) else 0
    whole = watched.counts(groups, everywhere, watched.ordinals[first:])[:, 0, columns - first]
    early = _posts_between(watched, starts, [start + clock for start in starts])
    share = rhythm.share_by_now(
        np.array(early.get(None, 0)), calendar.volume[columns].sum(), clock / timedelta(days=1)
    )
    by_group = np.array([early.get(group_id, 0) for group_id in watched.group_ids])
    return Today(day, float(share), rhythm.share_by_now(by_group, np.nansum(whole, axis=1), share))


def burst_rates(watched: Watched, alarms: list[Event], workload: float) -> list[float]:
    """Return, for each alarm of the unfinished day, how many times a month chance would give an
    hour like its highest, or infinity if none of its hours signals.
    """
    series = len(watched.groups) * len(watched.areas)
    chance = evidence.daily_chance(workload, series)
    rates = []
    for alarm in alarms:
        scores = hourly.score_hours(_hours(watched, alarm)[None], chance)
        signals = scores.score[0, -24:][scores.signal[0, -24:]]
        tail = ndtr(-signals.max()) if len(signals) else np.inf
        rates.append(float(tail * series * evidence.DAYS_IN_MONTH))
    return rates


def _hours(watched: Watched, alarm: Event) -> Array:
    """Return the alarm's series by the hour on the clock, up to the end of its last day.

    That day is in voices, so that no account or campaign makes a burst.
    """
    first = max(alarm.end - timedelta(hourly.HISTORY_DAYS), first_kept_day())
    earlier = PostSet.of_event(alarm, first, alarm.end - timedelta(1)).times()
    latest = PostSet.of_event(alarm, alarm.end).read("created_at", "author", "text")
    times = pl.concat([earlier, latest["created_at"]])
    weights = np.append(np.ones(len(earlier)), Voices.of(latest).weights)
    clock = times.dt.convert_time_zone(timezone.get_default_timezone_name())
    hours = ((clock.dt.date() - first).dt.total_days() * 24 + clock.dt.hour()).to_numpy()
    days = np.arange(first.toordinal(), alarm.end.toordinal() + 1)
    counts = np.bincount(hours, weights, minlength=24 * len(days)).round()
    return np.where(np.repeat(watched.is_collected(days), 24), counts, np.nan)


def _posts_between(
    watched: Watched, starts: list[datetime], stops: list[datetime]
) -> dict[int | None, int]:
    """Return the posts in these stretches for each group's id and, under None, all posts."""
    rows = bulk.read(
        f"""
        SELECT group_id, sum(posts)
        FROM unnest(%(starts)s::timestamptz[], %(stops)s::timestamptz[]) AS stretch (start, stop),
        LATERAL (
            SELECT group_id, count(*) AS posts FROM detection_match
            WHERE group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
                AND created_at >= start AND created_at < stop AND kept
            GROUP BY group_id
            UNION ALL
            SELECT null, count(*) FROM detection_post
            WHERE created_at >= start AND created_at < stop AND NOT is_retweet AND {IN_SOURCE}
        ) AS counted
        GROUP BY group_id
        """,
        {"starts": starts, "stops": stops, "groups": watched.group_ids, "areas": watched.area_ids}
        | members(watched.source),
        {"group_id": pl.Int64, "posts": pl.Int64},
    )
    return dict(rows.iter_rows())
