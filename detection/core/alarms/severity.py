"""How far above its usual level a series has risen."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def mu_max(
    counts: NDArray[np.float64], history: NDArray[np.float64], *, min_mad: ArrayLike = 1.0
) -> float:
    """Return how many median absolute deviations the highest count lies above the median.

    Eq. 1 and 2 of Thapen et al. (2016), with max for the printed arg max. `history` is every
    day before the alarm; NaN marks an uncollected one. `min_mad` is ours: a series of mostly
    zeros has a MAD of 0, and one post would score infinity.
    """
    median, mad = median_and_mad(history)
    return float(np.fmax.reduce((counts - median) / np.maximum(mad, min_mad)))


def median_and_mad(history: NDArray[np.float64]) -> tuple[float, float]:
    """Both are NaN if no day was collected."""
    known = history[~np.isnan(history)]
    if not len(known):
        return np.nan, np.nan
    median = np.median(known)
    return float(median), float(np.median(np.abs(known - median)))


def posts_per_author(posts: int, authors: int, unsigned_posts: int) -> float | None:
    """Return the tweet-user ratio, or None if no post has an author.

    A post with no author counts as a person of its own, so missing names never look like spam.
    """
    return posts / (authors + unsigned_posts) if authors else None
