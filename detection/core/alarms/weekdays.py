"""The weekly rhythm of posting."""

from collections.abc import Callable

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

WEEKS = 8
MIN_WEEKS = 3
MIN_DAYS_IN_WEEK = 4
# Added to each day's volume, so that a trickle of posts teaches no rhythm.
PRIOR_POSTS = 10

_median: Callable[..., np.ma.MaskedArray] = np.ma.median


def weekday_factors(volume: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return how busy each day's weekday usually is, against 1 for the average day.

    Thapen et al. (2016) give no formula. Ours looks at the volume of all posts in the eight
    weeks before the day. Each day is divided by its own week's median, so that a change in how
    much is collected is not taken for a rhythm. The factor is the weekday's median ratio, over
    the mean of all seven. It is 1 until each collected weekday has been seen three times.
    NaN marks an uncollected day.
    """
    padded = np.pad(volume + PRIOR_POSTS, (WEEKS * 7, 0), constant_values=np.nan)
    # [day, week, weekday], in which weekday 0 is the day's own.
    earlier = sliding_window_view(padded, WEEKS * 7)[:-1]
    weeks = np.ma.masked_invalid(earlier.reshape(-1, WEEKS, 7))
    weeks[weeks.count(axis=2) < MIN_DAYS_IN_WEEK] = np.ma.masked
    usual = _median(weeks / _median(weeks, axis=2)[:, :, None], axis=1)
    seen = weeks.count(axis=1)
    ready = ((seen >= MIN_WEEKS) | (seen == 0)).all(axis=1)
    return np.where(ready, np.ma.filled(usual[:, 0] / usual.mean(axis=1), 1.0), 1.0)
