"""How closely posts follow an agency's counts, and by how many days they lead."""

from dataclasses import dataclass

import numpy as np

from detection.core.calibrated.tails import Array

MOST_LEAD_DAYS = 28
LEAST_WEEKS, LEAST_POSTS = 20, 100
_BLOCK_WEEKS, _DRAWS = 4, 500
_INTERVAL = (0.025, 0.975)


@dataclass(frozen=True)
class Agreement:
    """Ranges are 95% intervals. A lead is negative if the posts lag, and None if none is shown."""

    weeks: int
    correlation: float
    correlation_range: tuple[float, float]
    lead_days: int | None
    lead_range: tuple[int, int] | None


def agreement(starts: Array, counts: Array, days: int, posts: Array) -> Agreement | None:
    """Compare weekly sums of both, or return None with under 20 weeks or 100 posts in common.

    `posts` has a figure for each day, and `starts` are the periods' first days as positions in it.
    NaN is a gap. Both are taken as log(1 + sum), less a straight line, so that a network's growth
    is no agreement. The lead is the shift of the posts, up to 28 days, with the highest Pearson
    correlation. Intervals come from drawing blocks of four weeks again (Künsch 1989).
    """
    if days == 1:
        daily = np.full(starts.max() - starts.min() + 1, np.nan)
        daily[starts - starts.min()] = counts
        starts = np.arange(starts.min(), starts.max() + 1, 7)
        counts = _week_sums(daily, starts - starts[0])
    leads = np.arange(-MOST_LEAD_DAYS, MOST_LEAD_DAYS + 1)
    shifted = _week_sums(posts, starts - leads[:, None])
    is_paired = ~np.isnan(counts + shifted.sum(axis=0))
    starts, counts, shifted = starts[is_paired], counts[is_paired], shifted[:, is_paired]
    if (
        len(starts) < LEAST_WEEKS
        or shifted[MOST_LEAD_DAYS].sum() < LEAST_POSTS
        or not np.ptp(counts)
    ):
        return None
    logs = np.log1p(np.vstack([counts, shifted]))
    slope, level = np.polyfit(starts, logs.T, 1)
    logs -= np.outer(slope, starts) + level[:, None]

    blocks = np.random.default_rng(0).integers(
        len(starts), size=(_DRAWS, len(starts) // _BLOCK_WEEKS)
    )
    draws = (blocks[..., None] + np.arange(_BLOCK_WEEKS)).reshape(_DRAWS, -1) % len(starts)
    seen, drawn = _correlations(logs), np.array([_correlations(logs[:, each]) for each in draws])
    low, high = np.quantile(drawn[:, MOST_LEAD_DAYS], _INTERVAL).tolist()
    best = int(seen.argmax())
    # The best of many shifts must hold up in nearly every draw, and not be the widest one.
    is_shown = np.quantile(drawn[:, best], 0.002) > 0.2 and 0 < best < len(leads) - 1
    first, last = np.quantile(leads[drawn.argmax(axis=1)], _INTERVAL, method="nearest").tolist()
    return Agreement(
        len(starts),
        float(seen[MOST_LEAD_DAYS]),
        (low, high),
        int(leads[best]) if is_shown else None,
        (first, last) if is_shown else None,
    )


def period_sums(daily: Array, starts: Array, days: int) -> Array:
    """Return the sum of so many days from each start. A week may lack up to three days."""
    at = starts[..., None] + np.arange(days)
    values = np.append(daily, np.nan)[np.where((at >= 0) & (at < len(daily)), at, -1)]
    known = (~np.isnan(values)).sum(axis=-1)
    return np.where(2 * known > days, np.nansum(values, -1) * days / np.maximum(known, 1), np.nan)


def _week_sums(daily: Array, starts: Array) -> Array:
    return period_sums(daily, starts, 7)


def _correlations(rows: Array) -> Array:
    """Return Pearson's, of the first row with each other one."""
    rows = rows - rows.mean(axis=1, keepdims=True)
    norms = np.linalg.norm(rows, axis=1) + 1e-9
    correlations: Array = rows[1:] @ rows[0] / norms[1:] / norms[0]
    return correlations
