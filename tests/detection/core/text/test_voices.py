import random
from datetime import UTC, datetime, timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.core.text.copies import copies, wordings
from detection.core.text.tokens import tokenise
from detection.core.text.voices import Voices

PETITION = "Sign the petition to stop the closure of our local hospital ward now"
WORDS = [a + b for a in "bcdfghklmn" for b in ("ab", "ed", "ig", "op", "um")]


def own_words(n):
    return " ".join(random.Random(n).sample(WORDS, 10))


def posts(texts, authors=None, minutes_apart=90):
    start = datetime(2021, 1, 1, tzinfo=UTC)
    times = [start + timedelta(minutes=n * minutes_apart) for n in range(len(texts))]
    authors = pl.Series(authors or range(len(texts)), dtype=pl.Int64)
    return pl.DataFrame({"created_at": times, "author": authors, "text": texts})


@pytest.mark.parametrize(
    ("text", "expected", "cause"),
    [
        (lambda n: PETITION, 1, "copies"),
        (lambda n: f"@mp{n} {PETITION} {n} https://example.org/{n}", 1, "copies"),
        (lambda n: f"{WORDS[n]}! {PETITION.upper()}", 1, "copies"),
        (lambda n: "وقّعوا العريضة لوقف إغلاق قسم الطوارئ في مستشفى المدينة الآن", 1, "copies"),
        (lambda n: f"{own_words(n)} #NoMandates #Omicron #Freedom", 1, "campaign"),
        (lambda n: f"{own_words(n)} #lockdown #melbourne", 30, None),
        (lambda n: "I have a really sore throat today", 30, None),
        (lambda n: f"stage four lockdown starts tonight {own_words(n)}", 30, None),
    ],
)
def test_thirty_accounts(text, expected, cause):
    found = Voices.of(posts([text(n) for n in range(30)]))
    assert found.count == expected
    assert cause in (None, found.main_cause)


def test_an_author_is_one_voice():
    written = posts([own_words(n) for n in range(30)], [1, 2] * 15)
    found = Voices.of(written)
    assert (found.count, found.main_cause) == (2, "few_people")


@pytest.mark.parametrize("position", range(14))
def test_a_petition_is_one_voice_wherever_its_name_is_filled_in(position):
    words = PETITION.split()
    texts = [" ".join([*words[:position], name, *words[position:]]) for name in WORDS[:26]]
    assert Voices.of(posts(texts)).count == 1


def test_word_for_word_copies_are_known_though_earlier_posts_used_all_their_runs():
    words = PETITION.split()
    earlier = [f"{' '.join(words[n : n + 4])} {own_words(n)}" for n in range(10)]
    assert len(set(copies(pl.Series([*earlier, PETITION, PETITION])))) == 11


def test_a_wording_is_the_same_in_any_batch_and_a_short_text_has_none():
    alone = wordings(tokenise(pl.Series([f"@mp {PETITION}!"])))
    together = wordings(tokenise(pl.Series(["flu again", own_words(1), PETITION])))
    assert together[0] is None
    assert together[1] != together[2] == alone[0]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1))
def test_no_text_and_no_person_has_more_than_one_voice(pairs):
    text, person = np.array(pairs).T
    weights = Voices(person, text, np.full(len(text), -1)).weights
    assert max(*np.bincount(text, weights), *np.bincount(person, weights)) <= 1 + 1e-9
    assert weights.min() > 0


@pytest.mark.parametrize(
    ("texts", "minutes_apart", "expected"),
    [
        pytest.param(["flooded"] * 4, 90, False, id="through the day"),
        pytest.param(["flooded"] * 4, 2, True, id="a thread"),
        pytest.param(["flooded"] * 20, 2, False, id="too many for a thread"),
        pytest.param(["@ann no, you are wrong"] * 20, 90, True, id="an argument"),
    ],
)
def test_whether_posts_without_authors_may_be_too_few_people(texts, minutes_apart, expected):
    written = posts(texts, [None] * len(texts), minutes_apart)
    assert (Voices.of(written).at_fewest(written).count < 3) == expected


def test_texts_that_are_handed_out_with_one_signature_are_one_campaign():
    signed = [f"{own_words(n)}\nThe Movement for Clean Rivers" for n in range(6)]
    found = Voices.of(posts(signed[:3] * 3 + signed[3:] + [own_words(9)]))
    assert (found.count, len(set(found.text))) == (2, 7)


def test_a_campaign_cannot_take_a_phrase_that_many_use_on_their_own():
    texts = [f"{own_words(n)} heavy snow in Leeds" for n in range(23)]
    assert Voices.of(posts(texts[:3] * 50 + texts[3:])).count == 23


def test_copies_and_hashtags_join_posts_only_within_a_scope():
    texts = [PETITION] * 5 + [f"{own_words(n)} #a #b #c" for n in range(5)]
    assert Voices.of(posts(texts * 2), np.repeat([7, 8], 10)).count == 4


def test_a_bot_that_copies_everyone_silences_nobody():
    texts = [own_words(n) for n in range(30)]
    # Each keeps 1 / (1 + 3 / 90) of a voice, and the bot has the rest.
    assert Voices.of(posts(texts * 4, [*range(1, 31)] + [99] * 90)).count == 30
