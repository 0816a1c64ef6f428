from datetime import date
from math import nan
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.core.alarms.ears_alarms import find_alarms, is_event
from detection.core.alarms.series import Calendar, ScoredSeries
from detection.core.alarms.severity import mu_max, posts_per_author
from detection.core.alarms.succession import predecessors
from detection.core.alarms.weekdays import weekday_factors
from detection.core.method import Method

QUIET = [5] * 14


def alarms(counts, volume=None):
    volume = np.array(volume or [count * 0 + 1000 for count in counts], dtype=float)
    series = ScoredSeries(Calendar(date(2021, 1, 1), volume), np.array([counts], dtype=float))
    return [alarm for _, alarm in find_alarms(series)]


@pytest.mark.parametrize(
    ("history", "expected"),
    [
        # Median 6; deviations 4 2 0 2 894, so MAD 2; (20 - 6) / 2.
        pytest.param([2, 4, 6, 8, 900], 7, id="a past outbreak does not mask it"),
        # Median 4; deviations 3 0 4, so MAD 3; (20 - 4) / 3.
        pytest.param([1, nan, 4, nan, 8], 16 / 3, id="an outage is not a zero"),
        pytest.param([0, 0, 0, 0, 1], 20, id="a quiet series stays finite"),
    ],
)
def test_mu_max_of_an_alarm_that_peaks_at_twenty(history, expected):
    assert mu_max(np.array([9.0, 20, 11]), np.array(history)) == pytest.approx(expected)


def test_consecutive_days_are_one_alarm():
    (alarm,) = alarms([*QUIET, 12, 25, 5, 5, 5])
    assert (alarm.start.day, alarm.end.day) == (15, 18)
    assert (alarm.c2, alarm.c3, alarm.mu_max, alarm.expected_count) == (20, 25, 20, 21)


def test_the_paper_keeps_the_quiet_days_of_c3_but_they_have_not_risen():
    (alarm,) = alarms([*QUIET, 25, 5, 5, 5])
    assert (alarm.start.day, alarm.end.day) == (15, 17)
    assert alarm.risen_days == [date(2021, 1, 15)]


def test_an_echo_beyond_a_gap_is_no_alarm():
    assert [alarm.start.day for alarm in alarms([*QUIET, 25, nan, 5])] == [15]


def test_a_busy_weekend_raises_no_alarm_once_the_rhythm_is_known():
    week = [100, 100, 100, 100, 100, 100, 300]
    counts, volume = week * 6, [count * 100 for count in week * 6]
    spike = [*counts[:-2], 130, 300]
    assert [alarm for alarm in alarms(counts, volume=volume) if alarm.start.month == 2] == []
    assert alarms(spike, volume=volume)[-1].start == date(2021, 2, 10)
    assert alarms(spike) == [], "without the rhythm, weekends in the baseline hide it"


@pytest.mark.parametrize("step_day", [10, 21, 24, 45])
def test_collecting_more_of_other_posts_is_not_a_rhythm(step_day):
    volume = [200] * step_day + [2000] * (120 - step_day)
    assert alarms([100] * 120, volume=volume) == []


def test_on_a_quiet_weekday_one_post_is_still_one_post():
    volume = [1000, 1000, 1000, 1000, 1000, 100, 100] * 5
    assert alarms([0] * 34 + [1], volume=volume) == []
    assert alarms([0] * 34 + [5], volume=volume)[0].mu_max == 5


def test_weekday_factors_are_medians_over_their_mean():
    # With 10 added, six weekdays of 100 and one of 240 have a mean of 120.
    factors = weekday_factors(np.array([90, 90, 90, 90, 90, 90, 230.0] * 4))
    assert factors[:21].tolist() == [1] * 21
    assert factors[21:] == pytest.approx([100 / 120] * 6 + [2])


@given(st.lists(st.integers(0, 500) | st.just(nan), min_size=2, max_size=80), st.data())
def test_a_weekday_factor_depends_on_earlier_days_only(volume, data):
    today = data.draw(st.integers(0, len(volume) - 1))
    changed = np.array([*volume[:today], 9999], dtype=float)
    factors = weekday_factors(np.array(volume, dtype=float))
    assert weekday_factors(changed).tolist() == factors[: today + 1].tolist()
    assert (factors > 0).all()


@pytest.mark.parametrize(
    ("mu", "ratio", "expected"),
    [(4, 1.5, True), (3.99, 1, False), (20, 1.51, False), (4, None, True)],
)
def test_the_event_rule(mu, ratio, expected):
    assert is_event(mu, ratio, Method()) == expected


@pytest.mark.parametrize(
    ("posts", "authors", "unsigned", "expected"),
    [(30, 20, 0, 1.5), (30, 0, 30, None), (30, 1, 24, 1.2)],
)
def test_posts_per_author(posts, authors, unsigned, expected):
    assert posts_per_author(posts, authors, unsigned) == expected


def test_each_stored_event_continues_in_one_alarm_at_most():
    def spans(*pairs):
        return [SimpleNamespace(start=start, end=end) for start, end in pairs]

    stored = spans((5, 6), (1, 2), (10, 14))
    found = spans((1, 6), (10, 11), (13, 14), (20, 20))
    assert predecessors(found, stored) == [stored[0], stored[2], None, None]
