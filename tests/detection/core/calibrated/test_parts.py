"""Each part of the model alone, on numbers small enough to check by hand."""

import math

import numpy as np
import pytest

from detection.core.calibrated import evidence, scan, warm_up
from detection.core.calibrated.collection import collected
from detection.core.calibrated.companions import Companions
from detection.core.calibrated.dispersion import Dispersion
from detection.core.calibrated.level import Level
from detection.core.calibrated.null import Null
from detection.core.calibrated.peers import Peers
from detection.core.calibrated.rhythm import share_by_now
from detection.core.calibrated.tails import Forecast
from detection.core.calibrated.week import Week

ONE = np.ones((1, 1))
ALL = ONE > 0


def forecast(mean, variance):
    return Forecast(mean * ONE, variance * ONE, 1e9 * ONE)


@pytest.mark.parametrize(
    ("count", "expected"),
    [
        # r = sqrt(2 (20 log 2 - 10)) = 2.7795; u = log 2 x sqrt(20) = 3.0998; r + log(u / r) / r.
        pytest.param(20, 2.8187, id="above the mean it is r*"),
        pytest.param(0, -math.sqrt(2 * 10), id="below it is the root of the deviance"),
    ],
)
def test_the_deviate_of_a_poisson_count_of_mean_ten(count, expected):
    assert forecast(10, 10).deviate(count * ONE) == pytest.approx(expected, abs=1e-3)


def test_the_count_at_a_deviate_is_the_one_that_gave_it():
    assert forecast(10, 10).count_at(2.8187) == pytest.approx(20, abs=1e-2)


def test_a_workload_is_spread_over_days_and_series():
    assert evidence.daily_chance(3, series=100) == pytest.approx(3 / 30.4375 / 100)


def test_a_score_of_three_is_more_common_than_the_normal_tail_says():
    chance = 1.7 * 0.0013499  # The normal tail beyond 3.
    assert evidence.chance_of(3) == pytest.approx(chance, rel=1e-4)
    assert evidence.limit_for(chance) == pytest.approx(3, abs=1e-3)


def test_a_sum_of_two_days_is_widened_by_their_correlation_and_shared_level():
    recent = evidence.Recent((1, 1))
    recent.add(13 * ONE, forecast(10, 12), ONE, ALL)
    windows = recent.windows(forecast(10, 12), 0.4 * ONE, 0.01 * ONE)
    # 24 x (1 + 0.4 / 0.8) + 1/2 x 20² x 0.01. One day is as it was.
    assert windows.forecast.variance[:2].ravel() == pytest.approx([12, 38])
    assert windows.earlier[:2].ravel() == pytest.approx([0, 13])


@pytest.mark.parametrize(
    ("weight", "expected"),
    [
        # Both sums keep 0.5^(1 / 90) = 0.99233: (9.9233 + 20 + 0.5) / 1.99233.
        pytest.param(1, 15.2702, id="an ordinary day"),
        pytest.param(0, 10.5, id="a day of no weight ages nothing"),
    ],
)
def test_the_longest_level_after_ten_posts_and_then_twenty(weight, expected):
    level = Level((1, 1))
    level.forget(ALL, 10 * ONE, ONE)
    level.learn(20 * ONE, ONE, weight * ONE, 0 * ONE)
    assert level.candidates()[3] == pytest.approx(expected, abs=1e-3)


def test_levels_with_no_record_are_blended_by_their_priors():
    candidates = np.array([0, 0, 10, 20, 0, 0]).reshape(-1, 1, 1)
    assert Level((1, 1)).blend(candidates)[0] == pytest.approx((60 * 10 + 30 * 20) / 97.6)


@pytest.mark.parametrize(
    ("posts", "monday"),
    [
        # Lifts of 0.6 and six of -0.1: scatter (42 - 9) / 700, so a gain of 33 / 40 for the row.
        # What is left for the series is within chance.
        pytest.param([160, 90, 90, 90, 90, 90, 90], 1 + 0.6 * 33 / 40, id="a clear rhythm"),
        pytest.param([112, 98, 98, 98, 98, 98, 98], 1, id="one within chance is ignored"),
    ],
)
def test_mondays_factor_where_a_hundred_posts_were_due_each_day(posts, monday):
    week = Week((1, 1))
    for weekday, count in enumerate(posts):
        week.learn(weekday, count * ONE, 100 * ONE, ONE)
    assert week.factors(ONE)[0][0] == pytest.approx(monday)


@pytest.mark.parametrize(("own", "expected"), [(3, 3), (0.5, 1)])
def test_a_lone_series_keeps_its_dispersion_but_never_under_poissons(own, expected):
    dispersion = Dispersion((1, 1))
    dispersion.begin(ALL, np.array([own]), mean=np.array([10]), freedom=np.array([13]))
    assert np.ravel(dispersion.estimate(ALL)) == pytest.approx([expected, 13])


def test_the_dispersions_excess_grows_with_the_mean_plus_ten():
    dispersion = Dispersion((1, 1))
    dispersion.begin(ALL, np.array([3]), mean=np.array([10]), freedom=np.array([13]))
    assert dispersion.at(30 * ONE, 3 * ONE) == pytest.approx(1 + 2 * 2)


@pytest.mark.parametrize(
    ("counts", "most", "expected"),
    [
        # The other four: lift 1, noise 1 / 400, signal 1 - 6 x 2 / 400 = 0.97.
        pytest.param([200] * 5, np.inf, 1 + 0.97 / 0.9725, id="a shared rise"),
        pytest.param([200] * 5, 1.5, 1.5, id="up to a point"),
        pytest.param([900, 100, 100, 100, 100], np.inf, 1, id="its own rise excuses nothing"),
    ],
)
def test_the_shift_of_the_first_of_five_series_that_each_expect_a_hundred(counts, most, expected):
    shift, _ = Peers(1).shift(np.array([counts]), np.full((1, 5), 100.0), np.ones((1, 5)), most)
    assert shift[0, 0] == pytest.approx(expected)


def test_a_perfect_companion_is_trusted_to_nine_tenths_and_its_outbreak_is_clipped():
    companions = Companions((1, 2))
    companions.products[:], companions.days[:] = 99, 99  # A correlation of 99 / (99 + 1).
    companions.learn(7, np.zeros((1, 2)))
    foretold, unexplained = companions.predict(np.array([[0, 10]]))
    slope = 0.9 * 0.99
    assert foretold[0] == pytest.approx([2 * slope, 0])
    assert unexplained[0] == pytest.approx([1 - slope**2] * 2)


@pytest.mark.parametrize(("has_peers", "most"), [(True, 1.18), (False, 1.06)])
def test_many_events_widen_the_ordinary_scale_only_so_far(has_peers, most):
    null = Null(has_peers=has_peers)
    assert null.scale == pytest.approx(1.02)
    null.learn(np.full(100, 3.5), np.ones(100), np.ones(100, bool))
    assert null.scale == pytest.approx(most)


def test_a_burst_in_the_first_two_weeks_is_clipped():
    counts = np.array([[900], *[[9]] * 13])
    start = warm_up.start_from(counts, np.ones((14, 1)))
    # Median 9 and spread sqrt(9), so the clip is 9 + 4 x 3 + 2.
    assert start.posts[0] == pytest.approx(23)
    assert start.mean == pytest.approx((23 + 13 * 9 + 0.5) / 14)


@pytest.mark.parametrize(
    ("total", "matched", "expected"),
    [
        # Unmatched posts: log(1800.5 / 900.5) = 0.69287, times 1 - 4 / (900.5 x 0.69287²).
        pytest.param(2000, 200, math.exp(0.68646), id="twice as much of everything"),
        pytest.param(2000, 1100, 1, id="an event alone"),
    ],
)
def test_exposure_after_a_week_of_a_thousand_posts_of_which_a_tenth_match(total, matched, expected):
    week = collected(np.array([1000.0] * 7 + [total]), np.array([[100.0] * 7 + [matched]]))
    assert week.exposure[-1] == pytest.approx(expected, rel=1e-4)


def test_twenty_posts_weigh_as_much_as_the_broader_daily_rhythm():
    assert share_by_now(np.array(20), np.array(20), 0.5) == pytest.approx(0.75)


def test_two_pairs_of_towns_are_two_zones():
    centres = np.array([[0, 0, 0], [10, 0, 0], [60, 0, 0], [70, 0, 0]])
    zones = scan.zones_of(centres, np.zeros(4))
    assert scan.zone_sums(zones, np.array([1, 2, 4, 8])).tolist() == [3, 12]
