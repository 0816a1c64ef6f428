"""What the calibrated detector should and should not notice, on seeded noise."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

from benchmarks.false_events import noise, table_events
from detection.core.alarms.count_table import score_table
from detection.core.calibrated.tails import Forecast

DAYS = 70


def poisson(mean, series=1, days=DAYS, seed=0):
    return np.random.default_rng(seed).poisson(mean, (series, days)).astype(float)


def score(counts, total=np.nan, workload=0.03):
    """Return each output column as a matrix like the counts."""
    series, step = np.indices(counts.shape)
    columns = {"series": series, "step": step, "count": counts, "total": total + 0.0 * step}
    table = pl.DataFrame({name: each.ravel() for name, each in columns.items()}).fill_nan(None)
    scores = score_table(table, "calibrated", workload)
    return {c.name: c.cast(float).to_numpy().reshape(counts.shape) for c in scores}


def signal_days(*args, **options):
    return np.flatnonzero((score(*args, **options)["signal"] == 1).any(axis=0)).tolist()


@pytest.mark.parametrize(("mean", "dispersion", "count"), [(0.1, 1, 4), (2, 1.5, 12), (50, 3, 112)])
def test_a_deviate_lies_between_the_exact_tails_with_and_without_the_count(mean, dispersion, count):
    size = mean / (dispersion - 1 + 1e-9)
    exact = stats.nbinom(size, size / (size + mean))
    forecast = Forecast(np.array(mean), np.array(mean * dispersion), np.array(1e9))
    z = forecast.deviate(np.array(count))
    assert exact.sf(count) < stats.norm.sf(z) < exact.sf(count - 1)
    assert forecast.count_at(z) == pytest.approx(count, rel=1e-3)


@pytest.mark.parametrize("mean", [0.1, 3, 1000])
@pytest.mark.parametrize("spread", [0, 0.3])
def test_noise_gives_about_the_false_events_asked_for(mean, spread):
    counts = noise(np.random.default_rng(1), np.full(500, mean), spread, days=14 + 91)
    assert 45 <= table_events(counts, workload=30) <= 180


def test_a_lone_busy_series_is_held_to_the_same_rate():
    assert 12 <= table_events(poisson(1000, days=744)) <= 48


def test_it_works_from_fourteen_days_even_with_a_burst_among_them():
    counts = poisson(20, days=15)
    counts[0, [5, 14]] = 500, 90
    assert np.isnan(score(counts)["score"][0, :14]).all()
    assert signal_days(counts) == [14]


def test_a_spike_leaves_no_echo_and_an_outbreak_does_not_hide_the_next():
    counts = poisson(20)
    counts[0, 30:40], counts[0, 45] = 200, 55
    assert signal_days(counts) == [*range(30, 40), 45]
    assert score(counts)["expected"][0, 45] == pytest.approx(20, rel=0.15)


def test_a_rise_too_small_for_any_one_day_adds_up():
    counts = poisson(100)
    counts[0, 60:66] = 130
    assert signal_days(counts[:, :61]) == []
    assert set(signal_days(counts)) & {61, 62, 63, 64, 65}


@pytest.mark.parametrize("factor", [0.1, 10])
def test_a_lasting_change_becomes_the_new_normal(factor):
    counts = poisson(np.where(np.arange(DAYS) < 30, 200, 200 * factor))
    assert score(counts)["expected"][0, 46:] == pytest.approx(200 * factor, rel=0.2)
    assert all(30 <= day < 45 for day in signal_days(counts))


def test_a_busy_sunday_is_expected_but_the_same_on_monday_is_not():
    counts = poisson(np.where(np.arange(DAYS) % 7 == 6, 300, 100))
    counts[0, 63] = 300
    assert signal_days(counts) == [63]


def test_a_steady_trend_is_followed():
    assert signal_days(poisson(100 * 1.02 ** np.arange(DAYS), series=5)) == []


def test_what_all_series_share_is_excused_up_to_a_point():
    counts = poisson(400, series=20)
    counts[:, 50] *= 1.3
    counts[:, 60] *= 4
    assert signal_days(counts.round()) == [60]


@pytest.mark.parametrize("share", [0.02, 0.3, 0.8], ids="{} match".format)
@pytest.mark.parametrize(
    ("days", "factor"),
    [
        pytest.param(slice(40, 41), 0.3, id="a short outage"),
        pytest.param(slice(40, 50), 0.1, id="a long outage"),
        pytest.param(slice(40, None), 0.5, id="a source removed"),
        pytest.param(slice(40, None), 3, id="a source added"),
        pytest.param(slice(0, 8), 0.1, id="a slow start"),
    ],
)
def test_a_change_in_how_much_is_collected_raises_no_alarm(share, days, factor):
    volume = np.full(DAYS, 5000.0)
    volume[days] *= factor
    counts = poisson(volume * share / 3, series=3)
    total = counts.sum(axis=0) + poisson(volume * (1 - share), seed=1)[0]
    counts[0, 65] *= 4
    total[65] += counts[0, 65] * 3 / 4
    assert signal_days(counts, total) == [65]


@pytest.mark.parametrize(("richer", "days"), [(3, []), (10, [40, 41, 42, 43, 44, 45])])
def test_a_source_rich_in_one_group_alarms_once_at_most(richer, days):
    added = np.arange(DAYS) >= 40
    counts = poisson(100 + 100 * added * np.array([[richer], [1], [0]]), series=3)
    total = counts.sum(axis=0) + poisson(4700 + added * (4900 - 100 * richer), seed=1)[0]
    assert signal_days(counts, total) == days


def test_losing_a_source_that_never_matched_raises_no_alarm():
    assert signal_days(poisson(100), np.where(np.arange(DAYS) < 40, 9000, 2000)) == []


@pytest.mark.parametrize("others_too", [False, True])
def test_in_a_source_collected_by_keyword_the_total_does_not_excuse_an_event(others_too):
    counts, others = poisson(80), poisson(20, seed=1)[0]
    counts[0, 50] *= 3
    others[50] *= 3 if others_too else 1
    assert signal_days(counts, counts[0] + others) == [50]


def test_an_unrecorded_outage_of_zeros_raises_no_alarm_when_it_ends():
    counts = poisson(50)
    counts[0, 40:47], counts[0, 49] = 0, 100
    assert signal_days(counts) == [49]


def test_after_a_long_gap_it_starts_again():
    counts = poisson(np.where(np.arange(DAYS) < 50, 5, 500))
    counts[0, 20:50] = np.nan
    assert signal_days(counts) == []
    assert np.isnan(score(counts)["score"][0, 50:]).sum() == 14


@pytest.mark.parametrize("mean", [0, 0.3, 40])
def test_one_post_past_the_threshold_signals_and_the_threshold_does_not(mean):
    counts = poisson(mean, days=30)
    counts[0, -1] = np.floor(score(counts)["threshold"][0, -1])
    assert 29 not in signal_days(counts)
    counts[0, -1] += 1
    assert 29 in signal_days(counts)


@pytest.mark.parametrize("seed", range(4))
def test_scores_are_finite_and_never_depend_on_a_later_day(seed):
    rng = np.random.default_rng(seed)
    counts = rng.choice([0, 0, 1, 3, 50, 1e9, np.nan], (4, 50)) * rng.integers(0, 2, (4, 1))
    total = rng.choice([np.nan, 1, 100, 1e10], 50)
    whole, start = score(counts, total), score(counts[:, :35], total[:35])
    np.testing.assert_array_equal(whole["score"][:, :35], start["score"])
    is_due = ~np.isnan(counts) & (np.cumsum(~np.isnan(counts), axis=1) == 15)
    assert all(np.isfinite(column[is_due]).all() for column in whole.values())
    assert not any(np.isinf(column).any() for column in whole.values())


def test_an_empty_table_gives_no_rows():
    assert score(np.zeros((0, 0)))["score"].size == 0
