"""The terms that set an event's posts apart from the weeks before (TNT steps 5 and 7)."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import gammaln, logsumexp

MIN_SHARE = 0.05
ALPHA = 0.05
TERMS_OF_EACH_LENGTH = 2


@dataclass(frozen=True)
class Term:
    text: str
    gist_share: float
    baseline_share: float
    p_value: float


def fisher_log_p(in_gist: int, gist_size: int, in_baseline: int, baseline_size: int) -> float:
    """Return ln p of Fisher's exact test, one-sided: that a term is more frequent in the gist.

    p is the hypergeometric tail. In logarithms it still ranks terms whose p would round to 0.
    """
    with_term = in_gist + in_baseline
    as_extreme = np.arange(in_gist, min(with_term, gist_size) + 1)
    ways = _log_choose(gist_size, as_extreme) + _log_choose(baseline_size, with_term - as_extreme)
    return min(float(logsumexp(ways) - _log_choose(gist_size + baseline_size, with_term)), 0.0)


def significant_terms(
    gist: pl.DataFrame, gist_size: int, baseline: pl.DataFrame, baseline_size: int
) -> list[Term]:
    """Return the two most significant unigrams and the two most significant bigrams, best first.

    The frames are from `terms_by_post`. A term must be in at least 5% of the gist's posts.
    """
    common = gist["term"].value_counts().filter(pl.col("count") / gist_size >= MIN_SHARE)
    earlier = dict(baseline.join(common, on="term")["term"].value_counts().iter_rows())
    tested = sorted(
        (fisher_log_p(posts, gist_size, earlier.get(text, 0), baseline_size), text, posts)
        for text, posts in common.iter_rows()
    )
    chosen: list[Term] = []
    for log_p, text, posts in tested:
        rivals = sum((" " in term.text) == (" " in text) for term in chosen)
        if log_p < math.log(ALPHA) and rivals < TERMS_OF_EACH_LENGTH:
            shares = posts / gist_size, earlier.get(text, 0) / baseline_size
            chosen.append(Term(text, *shares, math.exp(log_p)))
    return chosen


def _log_choose(n: int, k: int | np.ndarray) -> np.ndarray:
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
