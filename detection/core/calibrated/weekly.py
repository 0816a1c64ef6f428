"""The forecast of a weekly series. Its tails, windows and workload are those of a daily one.

    mean = level of the last three years * season * (recent weeks / that level) ^ persistence

A weekly report is watched for outbreaks that last months, which a level that follows the latest
steps would take for the new normal. So, as in Farrington et al. (1996), the baseline is years long.
"""

import numpy as np

from detection.core.alarms.ears import Scores
from detection.core.calibrated import evidence, season, trailing
from detection.core.calibrated.tails import Array, Forecast

MIN_WEEKS = 8
_BASELINE_WEEKS = 52 * season.YEARS
_RECENT_WEEKS = 4
# A series of fewer a week than this is made of outbreaks, not of a level that wanders.
_BUSY_COUNT = 20
_MOST_CORRELATION = 0.8


def score_weeks(counts: Array, false_events_per_month: float, exposure: Array) -> Scores:
    """Score a row for each series and a column for each week. NaN marks an uncollected week."""
    forecast, correlation = _forecast(counts, exposure)
    is_judged = ~np.isnan(counts + forecast.mean)
    mean, variance = (np.where(is_judged, each, 1) for each in (forecast.mean, forecast.variance))
    figures = np.full((4, *counts.shape), np.nan)
    signal = np.zeros(counts.shape, bool)
    recent, zeros = evidence.Recent(counts.shape[:1]), np.zeros(len(counts))
    for week, (count, judged) in enumerate(zip(np.nan_to_num(counts.T), is_judged.T, strict=True)):
        now = Forecast(mean[:, week], variance[:, week], forecast.freedom[:, week])
        windows = recent.windows(now, correlation[:, week], zeros)
        limit = evidence.limit_for(evidence.daily_chance(7 * false_events_per_month, judged.sum()))
        score = windows.scores(count).max(axis=0)
        found = [now.mean, np.sqrt(now.variance), windows.threshold(limit), score]
        figures[..., week] = np.where(judged, found, np.nan)
        signal[:, week] = judged & (score > limit)
        # With no scores to beat, a window counts in every week of an outbreak, not only its first.
        recent.add(count, now, zeros, judged)
    expected, deviation, threshold, score = figures
    return Scores(expected, deviation, threshold, score, signal)


def _forecast(counts: Array, exposure: Array) -> tuple[Forecast, Array]:
    """Return it, and the correlation of one week's error with the next.

    The persistence is the slope of past weeks' log errors on those of the four weeks before them,
    times level / (level + 20). The dispersion is sum(error²) / sum(mean) of past forecasts,
    each weighted by the square of the share of three years that it had to go by.
    """

    def past(values: Array) -> Array:
        return trailing.later(trailing.total(values, _BASELINE_WEEKS))

    scale = season.factors(counts) * exposure
    seen = np.where(np.isnan(counts), np.nan, scale)
    weeks = np.nan_to_num(past(~np.isnan(counts) * 1.0))
    level = (past(counts) + 0.5) / np.where(weeks > 0, past(seen), np.nan)
    lately = (trailing.mean(counts, _RECENT_WEEKS, 2) + 1) / (
        trailing.mean(seen, _RECENT_WEEKS, 2) * trailing.later(level, -1) + 1
    )
    lead = np.nan_to_num(np.log(trailing.later(lately)))
    miss = np.log((counts + 1) / (level * scale + 1))
    persistence = trailing.slope(lead, miss, _BASELINE_WEEKS, 0.01) * level / (level + _BUSY_COUNT)
    mean = level * scale * np.exp(persistence * lead)

    errors = counts - mean
    weight = np.where(np.isnan(errors), 0, np.minimum(weeks / _BASELINE_WEEKS, 1) ** 2)
    dispersion = np.maximum(past(weight * errors**2) / (past(weight * mean) + 1e-12), 1)
    z = errors / np.sqrt(dispersion * mean)
    z[weeks < MIN_WEEKS] = np.nan
    correlation = trailing.slope(z, trailing.later(z), _BASELINE_WEEKS, 1)
    mean[weeks < MIN_WEEKS] = np.nan
    forecast = Forecast(mean, dispersion * mean, np.maximum(weeks, MIN_WEEKS) / 2)
    return forecast, np.minimum(correlation, _MOST_CORRELATION)
