"""The collection's commonest words, as they stood before any given day."""

from collections import Counter
from datetime import date

from django.db.models import Exists, OuterRef

from detection.models import Day
from detection.pipelines import post_store
from summaries.core import words
from summaries.core.terms import COMMON_WORDS
from summaries.models import DayWords

SAMPLE_POSTS = 2_000
KEPT_WORDS = 500


def update_day_words() -> None:
    """Count words in a sample of each day that is new or has grown."""
    counted = DayWords.objects.filter(day=OuterRef("day"), post_count=OuterRef("post_count"))
    DayWords.objects.exclude(day__in=Day.objects.values("day")).delete()
    for day, size in Day.objects.filter(~Exists(counted)).values_list("day", "post_count"):
        posts = size or 0
        texts = post_store.sample_texts(day, day, SAMPLE_POSTS)
        scale = posts / max(len(texts), 1)
        counts = words.count_words(texts)
        commonest = words.commonest(counts, KEPT_WORDS)
        DayWords(day, posts, {word: round(counts[word] * scale) for word in commonest}).save()


class CommonWords:
    """The commonest words before each day, which an event's own words are not yet among.

    Ask for days in order.
    """

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._counted_to = date.min

    def before(self, day: date) -> frozenset[str]:
        unseen = DayWords.objects.filter(day__gte=self._counted_to, day__lt=day)
        for counts in unseen.values_list("counts", flat=True):
            self._counts.update(counts)
        self._counted_to = day
        return frozenset(words.commonest(self._counts, COMMON_WORDS))
