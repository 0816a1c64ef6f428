import random
from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

from detection.core.text.voices import count_voices, is_inflated

PETITION = "Sign the petition to stop the closure of our local hospital ward now"
WORDS = [a + b for a in "bcdfghklmn" for b in ("ab", "ed", "ig", "op", "um")]


def own_words(n):
    return " ".join(random.Random(n).sample(WORDS, 10))


def voices(texts, authors=None, minutes_apart=90):
    start = datetime(2021, 1, 1, tzinfo=UTC)
    times = [start + timedelta(minutes=n * minutes_apart) for n in range(len(texts))]
    authors = pl.Series(authors or range(len(texts)), dtype=pl.Int64)
    return count_voices(pl.DataFrame({"created_at": times, "author": authors, "text": texts}))


@pytest.mark.parametrize(
    ("text", "expected", "cause"),
    [
        (lambda n: PETITION, 1, "copies"),
        (lambda n: f"@mp{n} {PETITION} {n} https://example.org/{n}", 1, "copies"),
        (lambda n: f"{WORDS[n]}! {PETITION.upper()}", 1, "copies"),
        (lambda n: "وقّعوا العريضة لوقف إغلاق قسم الطوارئ في مستشفى المدينة الآن", 1, "copies"),
        (lambda n: f"{own_words(n)} #NoMandates #Omicron #Freedom", 1, "campaign"),
        (lambda n: f"{own_words(n)} #lockdown #melbourne", 30, None),
        (lambda n: "I think I have the flu", 30, None),
        (lambda n: f"stage four lockdown starts tonight {own_words(n)}", 30, None),
    ],
)
def test_thirty_accounts(text, expected, cause):
    found = voices([text(n) for n in range(30)])
    assert found.voices == expected
    assert cause in (None, found.main_cause)


def test_an_author_is_one_voice_and_two_people_are_too_few():
    found = voices([own_words(n) for n in range(30)], [1, 2] * 15)
    assert (found.voices, found.main_cause, found.are_too_few) == (2, "few_people", True)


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
    assert voices(texts, [None] * len(texts), minutes_apart).are_too_few == expected


@pytest.mark.parametrize(
    ("share", "needed_share", "expected"),
    [
        # 110 posts against 10 expected. A share of 0.4 leaves 34 of the 100 extra.
        pytest.param(0.4, 0.3, False, id="enough is left"),
        pytest.param(0.4, 0.9, True, id="too little is left"),
        pytest.param(0.6, 0.9, False, id="most is left"),
        pytest.param(0.2, 0.01, True, id="a large campaign has stragglers"),
    ],
)
def test_whether_a_rise_is_inflated(share, needed_share, expected):
    assert is_inflated(110, 10, share, needed_share) == expected
