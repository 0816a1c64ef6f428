"""Posts in which people say the same things in words of their own."""

import random
from datetime import timedelta

import polars as pl

from summaries.core.gist import BASELINE_PARTS, Gist
from summaries.core.news.resemblance import UsualNews
from summaries.core.paper.news import Document
from tests.study import NOW

_SMALL_TALK = [
    a + b + c for a in "bdfgklmnprstvz" for b in "aiou" for c in ("bo", "ka", "mu", "zo")
]
PETITION = "I have signed the open letter urging ministers to protect our lungs. Will you sign too?"


def saying(how_many, *phrases, seed=0):
    """Return texts that hold each phrase, among small talk."""
    rng = random.Random(f"{seed}{phrases}")
    texts = []
    for _ in range(how_many):
        parts = [*phrases, *rng.sample(_SMALL_TALK, 3)]
        texts.append(", ".join(rng.sample(parts, len(parts))))
    return texts


class Stand:
    def __init__(self, headlines, usual):
        self.documents = [
            Document(n, f"https://example.org/{n}", title, "", NOW + timedelta(hours=n))
            for n, title in enumerate(headlines)
        ]
        self.shares = usual or {}

    def size(self):
        return len(self.documents)

    def holding_two(self, words):
        return self.documents

    def far_places(self, headlines):
        return {}

    def usual(self):
        size = 5_000 if self.shares else 0
        return UsualNews(size, lambda stem: self.shares.get(stem, 0) * size)


def explain(texts, headlines=(), *, usual=None, **options):
    return gist_of(texts, **options).explain(Stand(headlines, usual), "Leeds")


def gist_of(texts, *, authors=None, baseline=None, keyword="asthma"):
    posts = pl.DataFrame(
        {"text": texts, "author": authors}, {"text": pl.String, "author": pl.Int64}
    )
    if not isinstance(baseline, pl.DataFrame):
        earlier = saying(500, keyword, seed=1) if baseline is None else baseline
        baseline = pl.DataFrame({"text": earlier}, {"text": pl.String})
    baseline = baseline.with_columns(
        author=pl.lit(None, pl.Int64),
        **{flag: False for flag in BASELINE_PARTS if flag not in baseline},
    )
    return Gist(posts, baseline, [keyword] if keyword else [], "Leeds", 0.8)
