import numpy as np
import polars as pl

from detection.core.alarms.count_table import score_table

# Ten days, whose nights have 2 posts an hour and whose days have 100.
RHYTHM = np.tile(np.repeat([2.0, 100, 100], 8), 10)


def signal_hours(counts, total=None):
    steps = np.arange(len(counts))
    table = pl.DataFrame({"series": "a", "hour": steps, "step": steps, "count": counts})
    table = table.with_columns(total=np.nan if total is None else pl.Series(total))
    return score_table(table, "calibrated", 0.1)["signal"].eq(1).arg_true().to_list()


def ordinary():
    return np.random.default_rng(0).poisson(RHYTHM).astype(float)


def test_an_ordinary_daytime_count_is_a_burst_at_night():
    counts = ordinary()
    counts[8 * 24 + 3] = 100
    assert signal_hours(counts) == [8 * 24 + 3]
    assert signal_hours(counts[: 8 * 24 + 4]) == [8 * 24 + 3], "later hours play no part"


def test_a_burst_signals_as_it_grows_and_not_as_it_fades():
    counts = ordinary()
    counts[204:208] = 500, 900, 700, 400
    assert signal_hours(counts) == [204, 205]


def test_a_series_that_bursts_every_day_needs_a_larger_burst():
    counts = ordinary()
    counts[np.arange(10) * 24 + [9, 12, 15, 18, 21, 10, 13, 16, 19, 22]] = 400
    counts[8 * 24 + 12] = 4000
    assert signal_hours(counts) == [8 * 24 + 12]


def test_collecting_more_of_everything_is_no_burst():
    counts, total = ordinary(), RHYTHM * 100
    counts[200:] *= 4
    total[200:] *= 4
    assert signal_hours(counts) != []
    assert signal_hours(counts, total) == []
