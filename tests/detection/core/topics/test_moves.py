"""Each move of the clusterer alone. A letter is a term, and every term weighs 1."""

import math

import numpy as np
import pytest
from scipy.sparse import csr_array

from detection.core.topics.assign import assign
from detection.core.topics.centroids import join_nearest
from detection.core.topics.merging import merge
from detection.core.topics.seeding import seed
from detection.core.topics.splitting import split
from detection.core.topics.vocabulary import Vocabulary
from detection.core.topics.window import CHATTER, UNPLACED, Topics, Window

TERMS = "abcdefghijklmnop"


def held(posts):
    return csr_array(np.array([[term in post for term in TERMS] for post in posts], np.float32))


def window_of(*topics, unplaced=(), places=""):
    posts = [*(post for topic in topics for post in topic), *unplaced]
    labels = [row for row, topic in enumerate(topics, 1) for _ in topic]
    live, none = Topics.none(len(TERMS)), np.zeros(len(TERMS), bool)
    live.start(len(topics))
    return Window(
        held(posts),
        days=np.zeros(len(posts)),
        is_short=np.zeros(len(posts), bool),
        labels=np.array(labels + [UNPLACED] * len(unplaced)),
        topics=live,
        weights=np.ones(len(TERMS), np.float32),
        chances=np.full(len(TERMS), 0.001, np.float32),
        is_place=np.array([term in places for term in TERMS]),
        is_hashtag=none,
        is_trigger=none,
    )


def test_cohesion_is_the_mean_number_of_terms_that_two_posts_share():
    assert window_of(["abc", "abd", "aef"]).totals().cohesion[1] == pytest.approx((2 + 1 + 1) / 3)


@pytest.mark.parametrize(
    ("other", "labels"),
    [
        pytest.param("aef", [1, 1], id="a cosine of a third"),  # 1 / sqrt(3 x 3).
        pytest.param("aefghi", [UNPLACED] * 2, id="just under a quarter"),  # 1 / sqrt(3 x 6).
    ],
)
def test_two_posts_begin_a_topic_from_a_cosine_of_a_quarter(other, labels):
    window = window_of(unplaced=["abc", other])
    seed(window)
    assert window.labels.tolist() == labels


@pytest.mark.parametrize(("tau", "labels"), [(0.61, [1, 1, 1]), (0.62, [1, 1, 2])])
def test_the_papers_cosine_is_to_the_centroid(tau, labels):
    # The first two sum to (2, 2, 2, 1, 1). The third's cosine is 4 / sqrt(14 x 3) = 0.617.
    window = window_of(unplaced=["abcd", "abce", "abf"])
    join_nearest(window, tau)
    assert window.labels.tolist() == labels


def test_a_post_is_typical_from_half_its_topics_cohesion_and_a_stranger_is_chatter():
    window = window_of(["abcd"] * 5, unplaced=["ab", "a", "op"])  # Cohesion 4; likeness 2, 1, 0.
    fit = assign(window)
    assert window.labels[5:].tolist() == [1, 1, CHATTER]
    assert fit.is_typical[5:].tolist() == [True, False, False]


@pytest.mark.parametrize(
    ("other", "places", "topics"),
    [
        pytest.param("abcf", "", 1, id="likeness 3 of cohesion 4"),
        pytest.param("abef", "", 2, id="likeness 2 is under 0.6 of it"),
        pytest.param("abcf", "df", 2, id="never in different places"),
    ],
)
def test_two_topics_merge(other, places, topics):
    window = window_of(["abcd"] * 3, [other] * 2, places=places)
    merge(window)
    assert len(set(window.labels)) == topics


@pytest.mark.parametrize(("elsewhere", "merges"), [("op", True), ("abcmnop", False)])
def test_words_that_other_topics_use_as_much_join_no_two_topics(elsewhere, merges):
    # The loose topic has a, b and c in 2/3 of its posts: cohesion 1.3, likeness 2 to the tight.
    window = window_of(["ab", "bc", "ac"] * 2000, ["abcde"] * 30, [elsewhere] * 9000)
    window.labels[6030:] = CHATTER
    merge(window)
    assert (window.labels[0] == window.labels[6000]) == merges


def test_an_event_that_fills_the_stream_still_owns_its_name():
    window = window_of(["ab", "ac", "ad"] * 1000, ["ae"] * 2000, ["af"] * 2000)
    merge(window)
    assert len(set(window.labels)) == 1


@pytest.mark.parametrize(("tight", "topics"), [("abcd", 1), ("abcdefghij", 2)])
def test_a_loose_topic_takes_in_no_topic_that_is_mostly_about_something_else(tight, topics):
    # Likeness 1 and cohesion 1: the cosine is 1 / sqrt(4), or 1 / sqrt(10).
    window = window_of(["am", "an", "ao", "ap"], [tight] * 3)
    merge(window)
    assert len(set(window.labels)) == topics


@pytest.mark.parametrize(
    ("other", "posts", "topics"),
    [
        pytest.param("abef", 10, 2, id="likeness 2 of cohesion 4"),
        pytest.param("abcf", 10, 1, id="likeness 3 would merge again"),
        pytest.param("abef", 9, 1, id="each side needs ten posts"),
    ],
)
def test_a_topic_splits(other, posts, topics):
    window = window_of(["abcd"] * 12 + [other] * posts)
    split(window)
    assert len(set(window.labels)) == topics


def test_rarity_and_chance_allow_for_ten_thousand_posts_on_other_matters():
    vocabulary = Vocabulary()
    vocabulary.learn(held(["ab"] * 90 + ["cd"] * 10), held([""] * 100), np.zeros(100))
    a_and_e = np.array([0, 4])
    assert vocabulary.rarity(a_and_e) == pytest.approx(
        [math.log(10_100 / 100), math.log(10_100 / 10)]
    )
    assert vocabulary.chance(a_and_e) == pytest.approx([91 / 20_200, 1 / 20_200])
