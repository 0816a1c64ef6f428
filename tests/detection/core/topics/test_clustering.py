import random
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from detection.core.topics import storage, stream, terms
from detection.core.topics.stream import Stream, final_ids
from detection.core.topics.texts import cluster_texts, feed
from detection.sources.gazetteer import world
from tests.topic_posts import CRASH, FIRE, SIGHTS, WORDS, texts

START = datetime(2021, 3, 1, tzinfo=UTC)


def cluster(posts, days=None, **options):
    times = [None] * len(posts) if days is None else [START + timedelta(d) for d in days]
    series = pl.Series(posts, dtype=pl.String), pl.Series(times, dtype=pl.Datetime("us", "UTC"))
    return cluster_texts(*series, world(), **options).to_list()


def mixed(sizes):
    rows = [(text, theme) for theme, size in sizes.items() for text in texts(theme, size)]
    random.Random(0).shuffle(rows)
    return map(list, zip(*rows, strict=True))


def fed(posts, days, size, state=None, *, restart=False):
    state, topics, merges = state or Stream(), np.zeros(len(posts), int), {}
    for start in range(0, len(posts), size):
        rows = np.arange(start, min(start + size, len(posts)))
        feed(state, terms.bags(pl.Series(posts)[rows]), rows, np.array(days)[rows], topics, merges)
        state = storage.load(storage.dump(state)) if restart else state
    return final_ids(topics, merges).tolist(), state


def words_of(text):
    return set(terms.bags(pl.Series([text])).terms.indices)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        pytest.param("Flooding in the streets", "street flooded", id="stems and stop words"),
        pytest.param("#سيول_الأردن", "السُّيُول في الاردن", id="an Arabic hashtag is its words"),
        pytest.param("Mégantic", "megantic", id="accents"),
        pytest.param("RT @a: fire https://example.org/x 2021", "fire", id="links and numbers"),
    ],
)
def test_spellings_give_the_same_terms(one, other):
    assert words_of(one) == words_of(other) != set()


def test_a_run_on_hashtag_meets_both_its_words_and_its_plain_form():
    assert words_of("#ParkFire") == words_of("park fire #parkfire")


def test_topics_of_very_different_sizes_are_found_and_chatter_is_left_out():
    posts, truth = mixed({FIRE: 600, CRASH: 40, SIGHTS: 12, "": 400})
    found = cluster(posts)
    in_events = [(t, f) for t, f in zip(truth, found, strict=True) if t]
    assert adjusted_rand_score(*zip(*in_events, strict=True)) == 1
    events = {topic for _, topic in in_events}
    assert sum(topic in events for topic in found) - len(in_events) <= 20  # Of 400.


def test_like_events_in_different_places_stay_apart_and_languages_meet():
    themes = ["floods rescue in Kuwait", "floods rescue in Pakistan"]
    rng = random.Random(0)
    posts = [f"{theme} {' '.join(rng.sample(WORDS, 4))}" for theme in themes * 60]
    found = cluster([*posts, "الكويت"])
    assert found == [1, 2] * 60 + [1]


def test_a_fire_and_a_flood_in_one_place_stay_apart():
    rng = random.Random(0)
    themes = [f"{what} near Boulder Creek canyon Colorado" for what in ("wildfire", "flood")]
    posts = [f"{theme} {' '.join(rng.sample(WORDS, 4))}" for theme in themes * 60]
    assert cluster(posts) == [1, 2] * 60


def test_a_short_post_joins_a_topic_only_under_best_and_a_repetitive_one_never():
    posts = [*texts(FIRE, 30), "warehouse fire", "fire fire fire fire warehouse smoke", ""]
    assert cluster(posts)[-4:] == [1, 1, None, None]
    assert cluster(posts, is_best=False)[-4:] == [1, None, None, None]


def test_the_papers_algorithm_joins_at_tau_and_otherwise_starts_a_cluster():
    # All words are about equally rare. The third post shares 1 of 5 with the first: cosine 0.2.
    # The fourth shares 1 of its 40 with the second's 5: cosine 0.07, under tau.
    posts = [WORDS[:5], WORDS[5:10], [WORDS[0], *WORDS[10:14]], [WORDS[5], *WORDS[20:59]]]
    assert cluster([" ".join(post) for post in posts], is_best=False) == [1, 2, 1, 3]


def test_an_idle_topic_expires_whatever_the_order_of_the_rows():
    posts, days = texts(FIRE, 60), [30.0] * 30 + [0.0] * 30
    assert cluster(posts, days) == [1] * 30 + [2] * 30
    assert cluster(posts, [day / 30 for day in days]) == [1] * 60


def test_topics_that_converge_are_merged():
    first, second = "pier ballroom seafront burning", "victorian landmark destroyed arson"
    posts = texts(first, 15) + texts(second, 15) + texts(f"{first} {second}", 200)
    early, _ = fed(posts[:30], [0] * 30, 30)
    assert len(set(early)) == 2
    assert len(set(fed(posts, [0] * 230, 30)[0])) == 1


def test_the_older_id_outlasts_a_merge_even_if_its_topic_is_the_smaller(monkeypatch):
    monkeypatch.setattr(stream, "OPEN_POSTS", 30)
    first, second = "pier ballroom seafront burning", "victorian landmark destroyed arson"
    posts = texts(first, 30) + texts(second, 90) + texts(f"{first} {second}", 300)
    (older,) = set(fed(posts[:30], [0] * 30, 30)[0])
    assert set(fed(posts, [0] * 420, 30)[0]) == {older}


def test_a_hashtag_of_their_own_joins_two_ways_of_telling_one_event():
    plain = texts("thick haze smog pollution masks", 60)
    readings = [f"#sghaze {text}" for text in texts("index reading hourly update", 40)]
    assert len(set(cluster(plain + readings))) == 2
    tagged = [f"{text} #sghaze" for text in plain[:15]] + plain[15:]
    assert len(set(cluster(tagged + readings))) == 1


def test_posts_a_few_at_a_time_cluster_as_they_do_at_once_and_restarts_change_nothing():
    posts, truth = mixed({FIRE: 40, CRASH: 20})
    days = np.linspace(1, 2, 60)
    found, _ = fed(posts, days, 6)
    assert adjusted_rand_score(truth, found) == 1
    assert fed(posts, days, 6, restart=True)[0] == found


def test_a_word_in_every_days_posts_becomes_a_stop_word_but_one_long_event_does_not():
    posts = [f"migrants {text}" for text in texts("", 2000)]
    columns = np.array([*words_of("migrants"), *words_of(WORDS[0])])
    for days, expected in ((40, [True, False]), (20, [False, False])):
        _, state = fed(posts, np.linspace(1, days, 2000), 400)
        assert state.vocabulary.is_stop_word(columns).tolist() == expected


@pytest.mark.parametrize("is_best", [True, False])
def test_memory_stays_flat_on_ever_new_topics(monkeypatch, is_best):
    monkeypatch.setattr(stream, "MAX_CELLS", 1_000)
    monkeypatch.setattr(stream, "OPEN_POSTS", 100)
    state, cells = Stream(is_best), []
    for turn in range(12):
        posts = texts(" ".join(word + "x" for word in WORDS[6 * turn : 6 * turn + 6]), 100)
        fed(posts, [1] * 100, 100, state)
        cells.append(state.topics.counts.nnz + state.open.terms.nnz)
    assert max(cells[6:]) <= 1.2 * max(cells[:6])


@settings(max_examples=20)
@given(
    st.lists(
        st.lists(st.sampled_from(["fire", "سيول", "#a_b", "the", "🔥", *WORDS[:4]])), max_size=30
    ),
    st.booleans(),
)
def test_every_row_gets_an_answer_and_copies_get_the_same(rows, is_best):
    posts = [" ".join(words) for words in rows]
    found = cluster(posts * 2, is_best=is_best)
    assert len(found) == 2 * len(posts)
    numbers = list(dict.fromkeys(topic for topic in found if topic))
    assert numbers == list(range(1, len(numbers) + 1))
    assert not is_best or found[: len(posts)] == found[len(posts) :]
