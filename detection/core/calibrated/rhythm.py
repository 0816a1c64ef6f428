"""The daily rhythm of posting."""

import numpy as np

from detection.core.calibrated.tails import Array

_PRIOR_POSTS = 20


def share_by_now(early: Array, whole: Array, prior: Array | float) -> Array:
    """(early + 20 prior) / (whole + 20): the share of a day's posts that come by this time."""
    share: Array = np.minimum((early + _PRIOR_POSTS * prior) / (whole + _PRIOR_POSTS), 1)
    return share
