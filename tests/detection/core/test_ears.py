import statistics
from math import nan

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.core.alarms import ears
from detection.core.alarms.count_table import score_table

# Mean 10; squared deviations 4 4 4 4 4 4 0 sum to 24, so the sample deviation is 2.
WEEK = [8, 12, 8, 12, 8, 12, 10]
series = st.lists(st.integers(0, 50) | st.just(nan), min_size=1, max_size=70)


def run(detector, counts):
    return detector(np.array([counts], dtype=float))


def test_c1_compares_with_the_seven_days_before():
    scores = run(ears.c1, [*WEEK, 17])
    assert (scores.expected[0, 7], scores.threshold[0, 7], scores.score[0, 7]) == (10, 16, 3.5)
    assert np.isnan(scores.score[0, :7]).all()


def test_c2_leaves_out_the_last_two_days():
    scores = run(ears.c2, [*WEEK, 90, 90, 17])
    assert scores.score[0, 9] == 3.5
    assert np.isnan(scores.score[0, :9]).all()


@pytest.mark.parametrize(("count", "signal"), [(16, False), (17, True)])
def test_exactly_three_deviations_is_no_signal(count, signal):
    assert run(ears.c1, [*WEEK, count]).signal[0, 7] == signal


def test_a_flat_baseline_has_a_deviation_of_one():
    assert run(ears.c2, [0] * 9 + [2]).score[0, 9] == 2


def test_c3_sums_three_days_that_c2_passes_over():
    # The baseline is flat at 5 with deviation 1, so z = 2, 1.5, 2 and C3 = 1 + 0.5 + 1.
    counts = [5] * 9 + [7, 6.5, 7]
    scores = run(ears.c3, counts)
    assert not run(ears.c2, counts).signal.any()
    assert scores.score[0, 11] == 2.5
    assert scores.signal[0].tolist() == [False] * 11 + [True]
    # 1.5 is carried, so z must pass 1 + 0.5.
    assert scores.threshold[0, 11] == 6.5


def test_c3_holds_a_spike_for_two_more_days():
    scores = run(ears.c3, [5] * 12 + [15, 5, 5, 5])
    assert scores.score[0, 11:].tolist() == [0, 9, 9, 9, 0]
    assert scores.threshold[0, 12:15].tolist() == [8, 0, 0]


def test_an_outage_is_not_a_run_of_zeros():
    scores = run(ears.c2, [*WEEK, *[nan] * 7, 11, 10, 17])
    assert scores.score[0, 14:].tolist() == [0.5, 0, 3.5]
    assert not scores.signal[0, :16].any()


def test_a_baseline_over_four_weeks_old_is_not_used():
    assert np.isnan(run(ears.c2, [*WEEK, *[nan] * 30, 100]).score).all()


@given(series)
def test_c2_agrees_with_a_day_by_day_calculation(counts):
    thresholds = []
    for today in range(len(counts)):
        recent = counts[max(today - 28, 0) : max(today - 2, 0)]
        week = [count for count in recent if count == count][-7:]
        is_ready = len(week) == 7
        thresholds.append(
            statistics.mean(week) + 3 * max(statistics.stdev(week), 1) if is_ready else nan
        )
    np.testing.assert_allclose(run(ears.c2, counts).threshold[0], thresholds)


@given(series, series, st.sampled_from(list(ears.DETECTORS.values())))
def test_no_score_depends_on_a_later_day(counts, later, detector):
    with_later = run(detector, counts + later).score[0, : len(counts)]
    np.testing.assert_array_equal(with_later, run(detector, counts).score[0])


def test_a_table_is_scored_by_series_in_its_own_row_order_with_missing_rows_as_gaps():
    rows = [("a", step, count) for step, count in enumerate(WEEK)] + [("a", 12, 17)]
    rows += [("b", 10**6 + step, 1) for step in range(8)] + [("b", 0, 1)]
    table = pl.DataFrame(rows[::-1], ["series", "step", "count"], orient="row")
    scores = score_table(table.cast({"count": float}).with_columns(total=np.nan), "c1", 1)
    assert scores.row(1) == (1, 4, 0, 0)
    assert scores.row(9) == (10, 16, 3.5, 1)
    assert scores["score"].count() == 2
