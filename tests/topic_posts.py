"""Made-up posts that vary as real ones do: a few telling words among ones drawn at random."""

import random
from datetime import UTC, datetime, timedelta
from itertools import count, product

import numpy as np

from tests.study import LEEDS, day

WORDS = ["".join(letters) for letters in product("bdfgkvz", "aou", "bdgkz", "aou", "bgkpz")]
FIRE = "breaking warehouse fire crews evacuated smoke"
CRASH = "police lorry crash motorway closed injured"
SIGHTS = "مصرع انهيار جسر الدفاع المدني إنقاذ عاجل"

_serial = count(10**6)


class LunchFilter:
    """An event filter with a known verdict, whatever the shipped one makes of made-up words."""

    def score(self, tokens, tags=None):
        scores = np.ones(len(tokens))
        scores[tokens.rows[tokens.where(tokens.distinct == "lunch")]] = -1
        return scores


def texts(theme, how_many, seed=0):
    """Each has all but one of the theme's words, and five others."""
    rng, words = random.Random(f"{theme}{seed}"), theme.split()
    return [
        " ".join(rng.sample(words, max(len(words) - 1, 0)) + rng.sample(WORDS, 5))
        for _ in range(how_many)
    ]


def topic_posts(number, theme, how_many, *, hour=9, seed=0, where=LEEDS, **fields):
    """Return rows of a posts file, two minutes apart."""
    start = datetime.combine(day(number), datetime.min.time(), UTC) + timedelta(hours=hour)
    return [
        {"id": n, "created_at": (start + timedelta(minutes=2 * i)).isoformat(), "text": text}
        | {"author": f"a{n}", **where, **fields}
        for i, text in enumerate(texts(theme, how_many, f"{number} {hour} {seed}"))
        for n in [next(_serial)]
    ]


def quiet_days(numbers):
    return [row for number in numbers for row in topic_posts(number, "", 5)]
