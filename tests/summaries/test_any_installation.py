"""Posts with no id of their own get ids from the installation's key, which must decide nothing."""

import random
from collections import Counter

import pytest
from django.db import transaction

from detection.models import Area, KeywordGroup, Post
from detection.models.installation import Installation
from detection.pipelines.events.posts import PostSet
from detection.pipelines.posts import post_store
from summaries.models import Summary
from summaries.pipelines import evidence
from tests.study import background, burst, day, posts_on

TIMES = {
    "second": lambda n: f"{n // 60 % 24:02}:{n % 60:02}:{n % 7:02}",
    "minute": lambda n: f"12:{n // 20:02}:00",
    "day": lambda n: "00:00:00",
}


def under_two_keys(work):
    results, ids = [], []
    for key in (b"a" * 32, b"b" * 32):
        with transaction.atomic():
            Installation.objects.update_or_create(pk=1, defaults={"author_key": key})
            results.append(work())
            ids.append(set(Post.objects.values_list("id", flat=True)))
            transaction.set_rollback(True)
    assert ids[0].isdisjoint(ids[1])
    return results


@pytest.mark.parametrize("rounded_to", TIMES)
def test_a_sample_is_fair_and_the_same_under_any_key(study, rounded_to):
    rows = [
        row | {"id": "", "created_at": f"{day(0)}T{TIMES[rounded_to](n)}Z"}
        for n in range(600)
        for row in posts_on(0, 1, f"{'abc'[n % 3]} flood {n}")
    ]

    def samples():
        study.watch()
        study.add(rows)
        study.detect()
        group, everywhere = KeywordGroup.objects.get(name="flood"), Area.objects.everywhere()
        posts = PostSet.of_series(group.id, everywhere, day(0), day(0)).sample(100, of=600)
        return list(posts.read("text")["text"]), list(post_store.sample_texts(day(0), day(0), 100))

    one, other = under_two_keys(samples)
    assert one == other
    for texts in one:
        assert 98 <= len(texts) <= 102
        assert sorted(Counter(text[0] for text in texts).values())[0] >= 25


def test_a_sampled_event_is_told_in_the_same_words_under_any_key(study, monkeypatch):
    monkeypatch.setattr(evidence, "GIST_POSTS", 50)
    rows = [row | {"id": ""} for row in background(range(21)) + burst(20, 300)]
    random.Random(0).shuffle(rows)

    def told():
        study.analyse(rows)
        fields = "title", "place", "terms", "profile", "common_words", "lowest_ids"
        return [
            (
                [getattr(summary, field) for field in fields],
                [Post.objects.get(id=key[1]).text for key in summary.gist_top + summary.quotes],
            )
            for summary in Summary.objects.order_by("event__start", "event__area__name")
        ]

    one, other = under_two_keys(told)
    assert one == other
    assert "canal bank" in one[0][0][2][0]["text"]
