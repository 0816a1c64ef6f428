"""The terms that set an event's posts apart from the weeks before (TNT steps 5 and 7)."""

import math
from collections import Counter
from collections.abc import Set
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import gammaln, logsumexp

MIN_SHARE = 0.05
ALPHA = 0.05
TERMS_OF_EACH_LENGTH = 2
COMMON_WORDS = 200


@dataclass(frozen=True)
class Term:
    text: str
    gist_share: float
    baseline_share: float
    p_value: float
    written: str = ""  # With its capitals, where those are known.


def fisher_log_p(in_gist: int, gist_size: int, in_baseline: int, baseline_size: int) -> float:
    """Return ln p of Fisher's exact test, one-sided: that a term is more frequent in the gist.

    p is the hypergeometric tail. In logarithms it still ranks terms whose p would round to 0.
    """
    with_term = in_gist + in_baseline
    as_extreme = np.arange(in_gist, min(with_term, gist_size) + 1)
    ways = _log_choose(gist_size, as_extreme) + _log_choose(baseline_size, with_term - as_extreme)
    return min(float(logsumexp(ways) - _log_choose(gist_size + baseline_size, with_term)), 0.0)


def frequent_terms(gist: pl.DataFrame, gist_size: int) -> pl.DataFrame:
    """Return `term` and `count` of those in at least 5% of the gist."""
    return gist["term"].value_counts().filter(pl.col("count") / gist_size >= MIN_SHARE)


def significant_terms(
    gist: pl.DataFrame, gist_size: int, baseline: pl.DataFrame, baseline_size: int
) -> list[Term]:
    """Return the terms in at least 5% of the gist that pass Fisher's test, best first.

    The frames are from `terms_by_post`.
    """
    frequent = frequent_terms(gist, gist_size)
    earlier = Counter(dict(baseline.join(frequent, on="term")["term"].value_counts().iter_rows()))
    tested = sorted(
        (fisher_log_p(posts, gist_size, earlier[text], baseline_size), text, posts)
        for text, posts in frequent.iter_rows()
    )
    return [
        Term(text, posts / gist_size, earlier[text] / baseline_size, math.exp(log_p))
        for log_p, text, posts in tested
        if log_p < math.log(ALPHA)
    ]


def top_terms(significant: list[Term], common_words: Set[str]) -> list[Term]:
    """Return the first two unigrams and the first two bigrams that hold no common word."""
    chosen: list[Term] = []
    for term in significant:
        rivals = sum((" " in other.text) == (" " in term.text) for other in chosen)
        if rivals < TERMS_OF_EACH_LENGTH and common_words.isdisjoint(term.text.split()):
            chosen.append(term)
    return chosen


def _log_choose(n: int, k: int | np.ndarray) -> np.ndarray:
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))
