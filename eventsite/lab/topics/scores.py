"""Precision@K and NDCG of hourly rankings."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import polars as pl

CUTS = (1, 3, 5, 10, 20)
MIN_EVENT_POSTS = 3


def precision(gains: Sequence[float], k: int) -> float:
    """Return the share of the first k places that hold an event. An empty place holds none."""
    return sum(gain > 0 for gain in gains[:k]) / k


def ndcg(gains: Sequence[float], possible: Iterable[float], k: int) -> float:
    """Return sum(gain / log2(rank + 1)) over the first k, as a share of the most it could be."""

    def discounted(values: Sequence[float]) -> float:
        return float(sum(gain / np.log2(rank + 2) for rank, gain in enumerate(values[:k])))

    return discounted(gains) / discounted(sorted(possible, reverse=True))


def grades_by_size(truths: pl.Series) -> dict[str, float]:
    """Return log2(1 + posts) for each event that has at least three of an hour's posts."""
    counts = truths.drop_nulls().value_counts().filter(pl.col("count") >= MIN_EVENT_POSTS)
    return {truth: float(np.log2(1 + count)) for truth, count in counts.iter_rows()}


def gains_of(ranking: Iterable[Sequence[str | None]], grades: Mapping[str, float]) -> list[float]:
    """Grade ranked topics, each given as its posts' true events.

    A topic finds an event if over half of its posts are that event's, and no higher one found it.
    """
    left = dict(grades)
    found = (next((e for e in left if 2 * posts.count(e) > len(posts)), "") for posts in ranking)
    return [left.pop(event, 0) for event in found]


def averages(name: str, hours: Sequence[tuple[list[float], list[float]]]) -> pl.DataFrame:
    """Return a row for each cut, given each hour's ranked gains and the grades of its events."""
    judged = [(gains, possible) for gains, possible in hours if any(possible)]
    return pl.DataFrame(
        {
            "ranking": name,
            "k": k,
            "precision": round(float(np.mean([precision(gains, k) for gains, _ in judged])), 3),
            "ndcg": round(float(np.mean([ndcg(*hour, k) for hour in judged])), 3),
            "hours": len(judged),
        }
        for k in CUTS
    )
