from dataclasses import replace
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from detection.core.topics import rise, verdict
from detection.core.topics.features import features
from detection.core.topics.rise import TermCounts
from detection.sources.gazetteer import world

MONDAY = date(2021, 3, 29)


def counts(**by_column):
    return TermCounts(np.array([int(c[1:]) for c in by_column]), np.array(list(by_column.values())))


def usual_share(today, past):
    baseline = {MONDAY - timedelta(ago): past(ago) for ago in range(28, 0, -1)}
    return rise.usual_shares([counts(c1=10, c2=10)], MONDAY, today, baseline)[0]


@pytest.mark.parametrize(
    ("past", "expected"),
    [
        pytest.param(lambda ago: counts(c1=99, c2=200), 1, id="a steady theme"),
        pytest.param(lambda ago: counts(c3=5), 0.01, id="new words"),
        # The root of 1 x 0.01.
        pytest.param(lambda ago: counts(c1=99), 0.1, id="a new word beside a usual one"),
        pytest.param(lambda ago: counts(c1=99 * (ago < 9), c2=0), 0.01, id="a rise of last week"),
        pytest.param(
            lambda ago: counts(c1=0, c2=0) if ago % 7 else counts(c1=99, c2=99), 1, id="weekly"
        ),
    ],
)
def test_the_share_of_a_hundred_posts_that_was_to_be_expected(past, expected):
    assert usual_share(counts(c1=99, c2=99), past) == pytest.approx(expected)


def test_a_collection_that_grows_tenfold_makes_nothing_unusual():
    usual = TermCounts(np.arange(50), np.full(50, 10))
    assert usual_share(TermCounts(usual.columns, usual.counts * 10), lambda ago: usual) == 1


def test_a_short_past_is_filled_out_with_later_days():
    days = [MONDAY + timedelta(n) for n in range(60)]
    assert rise.baseline_days(days[2], days) == days[:2] + days[3:15]
    assert rise.baseline_days(days[40], days) == days[12:40]


def test_three_quiet_days_end_a_spell():
    days = [MONDAY + timedelta(n) for n in (0, 1, 4, 8)]
    assert list(rise.spells(days)) == [slice(0, 3), slice(3, 4)]


@pytest.mark.parametrize(
    ("usual_shares", "expected"),
    [
        # A day with 4 expected has the variance 4 + 1, and 1 more is added.
        pytest.param([0.1], 36 / 6**0.5, id="one day"),
        pytest.param([0.1, 0.1], 72 / 11**0.5, id="days add up"),
        pytest.param([0.1, 0.5], 36 / 6**0.5, id="a weak day takes nothing away"),
    ],
)
def test_severity_of_forty_posts_a_day(usual_shares, expected):
    voices = np.full(len(usual_shares), 40)
    assert rise.severity(voices, np.array(usual_shares)) == pytest.approx(expected)


def test_features_of_four_posts_and_a_retweet():
    rows = [
        ("Terrible fire at the old mill #leeds", False, -1.55, 53.79, "point"),
        (
            "terrible fire at the old mill, Leeds https://example.org/1",
            False,
            -1.551,
            53.791,
            "point",
        ),
        ("@a حريق في المصنع", False, -1.549, 53.797, "city"),
        ("the mill on the telly", False, -0.12, 51.5, "city"),
        ("RT @a: fire", True, None, None, None),
    ]
    posts = pl.DataFrame(rows, ["text", "is_retweet", "lon", "lat", "precision"], orient="row")
    found = features(posts, world())
    assert found.sentiment < 0
    assert replace(found, sentiment=0) == verdict.Features(
        neighbourhood=0.5, city=0.75, country=1, near_duplicates=0, same_hashtags=0,
        retweets=0.2, mentions=0.25, hashtags=0.25, links=0.25, sentiment=0, triggers=0.75,
    )  # fmt: skip


def test_talk_is_no_event_however_fast_it_grows_and_a_first_day_needs_more():
    talk = verdict.Features(0, 0.1, 1, 0.1, 0, 0, 0.5, 0.1, 0.1, 0.5, 0.05)
    reports = replace(talk, triggers=0.5)
    assert not verdict.is_event(100, talk, baseline_days=28)
    assert verdict.is_event(8, reports, baseline_days=28)
    assert not verdict.is_event(7.9, reports, baseline_days=28)
    assert not verdict.is_event(100, reports, baseline_days=0)
