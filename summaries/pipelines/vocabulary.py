"""The collection's commonest words, as they stood before any given day."""

from collections import Counter
from datetime import date

from detection.pipelines.posts import post_store
from summaries.core.paper import words
from summaries.core.paper.terms import COMMON_WORDS
from summaries.models import DayWords

SAMPLE_POSTS = 2_000
KEPT_WORDS = 500


class CommonWords:
    """The commonest words before each day, which an event's own words are not yet among.

    Ask for days in order.
    """

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._counted_to = date.min

    def before(self, day: date) -> frozenset[str]:
        # In order, since two workers may both store the same days' words.
        for seen in DayWords.objects.filter(day__gte=self._counted_to, day__lt=day).order_by("day"):
            self._counts.update(_count(seen) if seen.counts is None else seen.counts)
        self._counted_to = day
        return frozenset(words.commonest(self._counts, COMMON_WORDS))


def _count(seen: DayWords) -> dict[str, int]:
    """Count the words in a sample of the day's posts, and store the commonest."""
    texts = post_store.sample_texts(seen.day, seen.day, SAMPLE_POSTS)
    scale = seen.post_count / max(len(texts), 1)
    counts = words.count_words(texts)
    kept = {word: round(counts[word] * scale) for word in words.commonest(counts, KEPT_WORDS)}
    DayWords.objects.filter(day=seen.day).update(counts=kept)
    return kept
