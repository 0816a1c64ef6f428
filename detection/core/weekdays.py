"""The weekly rhythm of posting."""

import numpy as np
from numpy.typing import NDArray

WEEKS = 8
MIN_WEEKS = 2
# Added to each weekday's volume, so that a trickle of posts teaches no rhythm.
PRIOR_POSTS = 10


def weekday_factors(volume: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return how busy each day's weekday usually is, against 1 for the average day.

    Thapen et al. (2016) give no formula. Ours is the weekday's median volume of all posts over
    the eight weeks before the day, divided by the mean of those medians. It is 1 until every
    collected weekday has been seen twice. NaN marks an uncollected day.
    """
    padded = np.pad(volume, (WEEKS * 7, 0), constant_values=np.nan)
    # [day, week, weekday], in which weekday 0 is the day's own.
    earlier = np.lib.stride_tricks.sliding_window_view(padded, WEEKS * 7)[:-1]
    weeks = np.ma.masked_invalid(earlier.reshape(-1, WEEKS, 7))
    medians = np.ma.median(weeks, axis=1) + PRIOR_POSTS  # type: ignore[no-untyped-call]
    seen = weeks.count(axis=1)
    ready = ((seen >= MIN_WEEKS) | (seen == 0)).all(axis=1)
    factors = np.ma.filled(medians[:, 0] / medians.mean(axis=1), 1.0)
    return np.where(ready, factors, 1.0)
