"""An hour's burst, against the daily rhythm and the bursts that ordinary days have.

Hours are far too bursty, and too alike from one to the next, for a tail of their own. But each
day's highest hour is roughly independent of the next day's, and maxima follow Gumbel's law. So an
hour is given the chance that an ordinary day holds one as high.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import ndtri_exp

from detection.core.alarms.ears import Scores
from detection.core.calibrated import evidence
from detection.core.calibrated.tails import Array, Forecast

HISTORY_DAYS = 28
_MIN_DAYS = 2
_MIN_HOURS_IN_DAY = 12
# Gumbel's scale is the interquartile range over 1.57, and its median is 0.37 scales past its mode.
_QUARTILES_APART, _MEDIAN = 1.573, 0.3665
# Until its days show otherwise, a series' scale is this share of its median peak.
_PRIOR_SCALE, _PRIOR_DAYS = 0.4, 14
_BURST_HOURS = 6


def score_hours(counts: Array, chance: float, exposure: Array | float = 1.0) -> Scores:
    """Score a row for each series, of whole days of hours. NaN marks an uncollected hour.

    A signal is a burst's onset, or a new peak of it: an hour higher than the six before, of a
    height that an ordinary day reaches with less than `chance`.
    """
    scale_of_hour = np.broadcast_to(exposure, counts.shape)
    days = (counts / scale_of_hour).reshape(len(counts), -1, 24)
    expected, peak, scale = np.full((3, *days.shape), np.nan)
    for day in range(_MIN_DAYS, days.shape[1]):
        past = days[:, max(day - HISTORY_DAYS, 0) : day]
        expected[:, day], peak[:, day], scale[:, day] = _outlook(past)
    expected, peak, scale = (each.reshape(counts.shape) for each in (expected, peak, scale))
    # With less collected, an hour must still pass the usual threshold.
    more = np.maximum(scale_of_hour, 1)
    lift = _lift(counts / more, expected)
    reduced = (lift - peak) / scale + _MEDIAN
    # Gumbel's tail is 1 - exp(-exp(-x)); the logistic one is the same far out, and stays finite.
    with np.errstate(invalid="ignore"):
        score = -ndtri_exp(-np.logaddexp(0, np.maximum(reduced, -30)))
    padded = np.pad(np.nan_to_num(lift), ((0, 0), (_BURST_HOURS, 0)))
    latest_peak = sliding_window_view(padded, _BURST_HOURS, axis=1)[:, :-1].max(axis=2)
    needed = np.maximum(peak + scale * (math.log(1 / chance - 1) - _MEDIAN), latest_peak)
    threshold = (expected + _unit(expected) * needed) * more
    # No series is steadier than Poisson's, whatever its few days have shown.
    poisson = Forecast(expected * more, expected * more, np.array(1e6))
    threshold = np.maximum(threshold, poisson.count_at(evidence.limit_for(chance / 24)))
    return Scores(expected * scale_of_hour, _unit(expected), threshold, score, counts > threshold)


def exposure(total: Array, matched: Array) -> Array:
    """Return each hour's share of the usual collection, if it is far from 1.

    As in `collection`, a change counts as far as the posts that match nothing share it, and a
    rise does not count in a source collected by keyword.
    """
    volumes = np.array([total, np.maximum(total - np.nansum(matched, axis=0), 0)])
    days = volumes.reshape(2, -1, 24)
    by_day = np.full(days.shape, np.nan)
    for day in range(_MIN_DAYS, days.shape[1]):
        by_day[:, day] = _outlook(days[:, max(day - HISTORY_DAYS, 0) : day])[0]
    usual = by_day.reshape(2, -1)
    ratio = np.median([np.ones(len(total)), *(volumes + 1) / (usual + 1)], axis=0)
    ratio = np.where(2 * usual[1] < usual[0], np.minimum(ratio, 1), ratio)
    return np.where(abs(np.log(ratio)) > 0.2 + 3 / _unit(usual[0]), ratio, 1)


def _outlook(past: Array) -> tuple[Array, Array, Array]:
    """Return today's expected hours, and the median and scale of past days' highest lifts.

    The scale is their interquartile range / 1.573, averaged with 14 days' worth of a prior.
    """
    neighbours = np.concatenate([np.roll(past, shift, axis=2) for shift in (-1, 0, 0, 1)], axis=1)
    usual = _quantile(neighbours, 0.5)
    # A sparse hour's median is 0, so take the mean of counts that are clipped well above it.
    clipped = np.minimum(neighbours, (2 * usual + 2)[:, None])
    rhythm = (np.nansum(clipped, axis=1) + 1) / np.maximum((~np.isnan(clipped)).sum(axis=1), 1)
    rhythm[np.isnan(usual)] = np.nan
    is_whole = (~np.isnan(past)).sum(axis=2) >= _MIN_HOURS_IN_DAY
    peaks = np.where(is_whole, np.fmax.reduce(_lift(past, rhythm[:, None]), axis=2), np.nan)
    low, median, high = (_quantile(peaks, share) for share in (0.25, 0.5, 0.75))
    days = is_whole.sum(axis=1)
    prior = _PRIOR_SCALE * np.maximum(median, 1)
    scale = (days * (high - low) / _QUARTILES_APART + _PRIOR_DAYS * prior) / (days + _PRIOR_DAYS)
    return np.where(days[:, None] >= _MIN_DAYS, rhythm, np.nan), median[:, None], scale[:, None]


def _unit(expected: Array) -> Array:
    unit: Array = np.sqrt(expected + 1)
    return unit


def _lift(counts: Array, expected: Array) -> Array:
    """(count - expected) / sqrt(expected + 1)."""
    lift: Array = (counts - expected) / _unit(expected)
    return lift


def _quantile(values: Array, share: float) -> Array:
    """Return it along the second axis, ignoring NaN: many times sooner than `np.nanquantile`."""
    ordered = np.sort(values, axis=1)
    position = share * np.maximum((~np.isnan(values)).sum(axis=1, keepdims=True) - 1, 0)
    below, above = (
        np.take_along_axis(ordered, rounded(position).astype(int), axis=1)
        for rounded in (np.floor, np.ceil)
    )
    quantile: Array = (below + (above - below) * (position % 1))[:, 0]
    return quantile
