from datetime import date, timedelta

import pytest

from detection.core.alarms.trickles import trickles


@pytest.mark.parametrize(
    ("days", "missing"),
    [
        pytest.param([(1, 0)] * 40 + [(50, 45)] * 8, range(40), id="tests before a start"),
        pytest.param([(2, 2)] * 9 + [(900, 30)] * 8, range(9), id="tests that match"),
        pytest.param([(50, 45)] * 9 + [(1, 0)] * 5 + [(50, 45)] * 9, range(9, 14), id="a break"),
        pytest.param([(2, 2)] * 20 + [(90, 88)] * 30, [], id="quiet days before an outbreak"),
        pytest.param([(3, 0)] * 20 + [(90, 60)] * 4 + [(3, 0)] * 9, [], id="before a burst"),
        pytest.param([(5, 2)] * 20 + [(80, 77)] * 12, [], id="other talk goes on in an outbreak"),
        pytest.param([(n, 0) for n in range(2, 200, 2)], [], id="steady growth"),
    ],
)
def test_which_days_of_so_many_posts_and_matches_are_a_trickle(days, missing):
    dates = [date(2021, 3, 1) + timedelta(n) for n in range(len(days))]
    posts, matches = (dict(zip(dates, each, strict=True)) for each in zip(*days, strict=True))
    assert trickles(posts, matches) == {dates[n] for n in missing}
