"""A first baseline from two weeks of counts, which one burst among them does not spoil."""

from dataclasses import dataclass

import numpy as np

from detection.core.calibrated.tails import Array

MIN_DAYS = 14
SPAN_DAYS = 56
# Weekdays are taken to differ when their variance is this many times that within them.
_WEEKLY_F = 3


@dataclass(frozen=True)
class Start:
    """A column for each series. Rows are days, whose weekday is the row's number modulo 7."""

    posts: Array
    exposure: Array
    mean: Array
    dispersion: Array
    freedom: Array


def start_from(counts: Array, exposure: Array) -> Start:
    """Clip bursts, then return the mean and Pearson's sum((x - due)² / due) / freedom.

    The clip is at median + 4 robust deviations + 2, or 1.5 times the weekday's least count if that
    is higher. If an F ratio shows that weekdays differ, each has its own due. NaN is a gap.
    """
    known = ~np.isnan(counts)
    exposure = np.where(known, exposure, 0)
    typical = exposure.sum(axis=0) / known.sum(axis=0)
    scaled = counts / np.where(known, exposure / typical, 1)
    median = np.nanmedian(scaled, axis=0)
    spread = np.maximum(1.48 * np.nanmedian(abs(scaled - median), axis=0), np.sqrt(median))
    seen = by_weekday(known)
    repeated = np.where(seen > 1, np.fmin.reduce(_weeks(scaled), axis=0), 0)
    most = np.maximum(median + 4 * spread + 2, 1.5 * repeated)
    posts = np.nan_to_num(np.minimum(_weeks(scaled), most)).reshape(counts.shape)
    posts *= exposure / typical

    rate = (posts.sum(axis=0) + 0.5) / exposure.sum(axis=0)
    weekday_rate = by_weekday(posts) / np.maximum(by_weekday(exposure), 1e-300)
    due = np.where(known, rate * exposure, np.inf)
    overall = ((posts - rate * exposure) ** 2 / due).sum(axis=0)
    within = ((_weeks(posts) - weekday_rate * _weeks(exposure)) ** 2 / _weeks(due)).sum(axis=(0, 1))
    days, weekdays = known.sum(axis=0), (seen > 0).sum(axis=0)
    is_weekly = (overall - within) * (days - weekdays) > _WEEKLY_F * within * (weekdays - 1)
    freedom = np.where(is_weekly, days - weekdays, days - 1)
    dispersion = np.where(is_weekly, within, overall) / freedom
    return Start(posts, exposure, rate * typical, dispersion, freedom)


def by_weekday(days: Array) -> Array:
    sums: Array = _weeks(days).sum(axis=0)
    return sums


def _weeks(days: Array) -> Array:
    return days.reshape(-1, 7, days.shape[1])
