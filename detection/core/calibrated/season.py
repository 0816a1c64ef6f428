"""The yearly rhythm of a weekly series, believed as far as earlier years have foretold later ones.

Like Farrington et al. (1996), it looks at the same weeks of earlier years. The rest is ours.
"""

import numpy as np

from detection.core.calibrated import trailing
from detection.core.calibrated.tails import Array

WEEKS_IN_YEAR = 365.25 / 7
YEARS = 3
_SMOOTHING_WEEKS = 5
# A profile is believed once it has been as clear as a tenth, in logs, for a quarter of a year.
_RIDGE = 0.1**2 * WEEKS_IN_YEAR / 4


def factors(counts: Array) -> Array:
    """Return exp(trust * profile) for each series (a row) and week, from earlier weeks alone.

    The profile is the median, over the last three years, of log(count + 1) in the five weeks around
    the same date, less its mean over the year that followed. The trust, from 0 to 1, is the slope
    of the last two years' logs on their profiles.
    """
    logs = np.log1p(counts)
    smooth = trailing.later(trailing.mean(logs, _SMOOTHING_WEEKS), -(_SMOOTHING_WEEKS // 2))
    usual = trailing.later(trailing.mean(logs, _weeks(1)))
    years = [
        trailing.later(smooth, _weeks(n + 1)) - trailing.later(usual, _weeks(n))
        for n in range(YEARS)
    ]
    is_known = ~np.isnan(years).all(axis=0)
    profile = np.where(is_known, np.nanmedian(np.where(is_known, years, 0), axis=0), np.nan)
    trust = trailing.slope(profile, logs - usual, _weeks(2), _RIDGE)
    result: Array = np.exp(np.nan_to_num(trust * profile))
    return result


def _weeks(years: int) -> int:
    return round(years * WEEKS_IN_YEAR)
