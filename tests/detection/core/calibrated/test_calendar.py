"""Holidays, weeks and seasons, on seeded noise."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from detection.core.alarms.count_table import score_table
from detection.core.calibrated.holiday import Holidays, Kind, Occasion
from detection.core.errors import UserError
from detection.sources.holidays import codes_for, holidays_of

MONDAY = date(2024, 1, 1)


def score(means, days=1, holidays=None):
    """Return each output column as a matrix, for Poisson counts from a Monday on."""
    counts = np.random.default_rng(0).poisson(np.atleast_2d(means)).astype(float)
    series, column = np.indices(counts.shape).reshape(2, -1)
    step = (MONDAY - date(1970, 1, 1)).days + column * days
    table = pl.DataFrame({"series": series, "step": step, "count": counts.ravel()})
    table = table.with_columns(total=pl.lit(None, pl.Float64), days=days)
    scores = score_table(table, "calibrated", 0.02, holidays)
    return {c.name: c.cast(float).to_numpy().reshape(counts.shape) for c in scores}


def winters(years=4):
    return 100 + 900 * np.exp(-(((np.arange(52 * years) % 52 - 26) / 4) ** 2))


def test_a_spike_in_a_silent_series_does_not_hide_a_later_one():
    means = np.full(260, 0.02)
    means[[30, 90, 150]] = 5
    means[190:250] = 3 + 120 * 0.6 ** np.arange(60)
    means[250] = 100
    assert score(means)["signal"][0, [190, 250]].tolist() == [1, 1]


def test_staying_open_while_peers_close_is_no_outbreak():
    means = np.full((12, 60), 1000)
    means[2:, 50] = 100
    assert not score(means)["signal"][:, 50].any()


def test_the_rush_after_a_holiday_is_learned():
    off = np.arange(22, 300, 21)
    means = np.full(300, 1000)
    means[off], means[off + 1] = 300, 1400
    holidays = Holidays(frozenset(MONDAY + timedelta(int(day)) for day in off))
    known, unknown = score(means, holidays=holidays), score(means)
    assert unknown["signal"][0, off[-5:] + 1].all()
    assert not known["signal"][0, off[-5:] + 1].any()
    assert known["expected"][0, off[-1] + 1] == pytest.approx(1400, rel=0.06)


def test_a_holiday_starts_as_a_sunday_and_the_next_day_as_a_monday():
    portugal = holidays_of(["pt"], date(2018, 1, 1), date(2018, 12, 31))
    wednesday = date(2018, 4, 25).toordinal()
    assert [portugal.occasion(wednesday + n) for n in range(3)] == [
        Occasion(Kind.HOLIDAY, 4),
        Occasion(Kind.DAY_AFTER, 4),
        None,
    ]
    assert portugal.occasion(date(2018, 2, 13).toordinal()).kind == Kind.OBSERVANCE


def test_a_place_has_the_holidays_of_its_part_of_the_country():
    assert codes_for("GB", ["Glasgow", "Scotland"]) == ["GB-SCT"]
    assert codes_for("", []) == []
    with pytest.raises(UserError, match='no holidays are known for "Mars"'):
        holidays_of(["Mars"], MONDAY, MONDAY)


def test_a_winter_like_the_others_raises_no_alarm_but_an_early_one_does():
    assert not score(winters(), days=7)["signal"][0, 156:].any()
    early = np.concatenate([winters(3), np.roll(winters(1), -10)])
    assert score(early, days=7)["signal"][0, 156 + 16] == 1


def test_no_week_depends_on_a_later_one():
    whole, part = (score(winters()[:weeks], days=7)["score"][0] for weeks in (208, 130))
    np.testing.assert_allclose(whole[:130], part)
