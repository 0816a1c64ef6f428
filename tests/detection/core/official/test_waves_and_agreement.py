import numpy as np
import pytest

from detection.core.official.agreement import agreement
from detection.core.official.waves import Kind, Wave, find_waves


def year(first=20, weeks=10, height=500):
    counts = np.full(52, 100.0)
    counts[first : first + weeks] = height
    return counts


@pytest.mark.parametrize(
    ("past", "latest", "expected"),
    [
        (year(), year(), Wave(124, 133, Kind.SEASON, True)),
        (year(), year(first=14), Wave(118, 127, Kind.EARLY_SEASON, True)),
        (year(), year(height=700), Wave(124, 133, Kind.HIGH_SEASON, True)),
        (year(weeks=0), year(), Wave(124, 133, Kind.EPIDEMIC, True)),
        (year(), year()[:22], Wave(124, 125, Kind.SEASON, False)),
    ],
)
def test_a_wave_is_set_beside_earlier_years(past, latest, expected):
    assert list(find_waves(np.concatenate([past, past, latest])))[-1] == expected


def test_one_week_down_does_not_end_a_wave():
    latest = year()
    latest[24] = np.nan
    assert [(w.first, w.last) for w in find_waves(np.append(year(), latest))] == [(72, 81)]


def illness(rng, days=600):
    return 30 * np.exp(np.convolve(rng.normal(size=days + 20), np.ones(21) / 7, "valid"))


@pytest.mark.parametrize("days", [1, 7])
def test_posts_that_come_ten_days_sooner_are_found_to_lead_by_that(days):
    rng = np.random.default_rng(0)
    rate = illness(rng)
    counts = rng.poisson(10 * rate[:560]).reshape(-1, days).sum(axis=1)
    found = agreement(np.arange(0, 560, days), counts, days, rng.poisson(rate[10:]) * 1.0)
    assert 0 < found.lead_range[0] <= 10 <= found.lead_range[1] < 14


def test_unrelated_series_that_both_grow_seldom_show_a_lead():
    rng, growth, starts = np.random.default_rng(0), np.geomspace(1, 30, 600), np.arange(0, 600, 7)
    pairs = (((illness(rng) * growth)[starts], illness(rng) * growth) for _ in range(20))
    assert sum(agreement(starts, a, 7, b).lead_days is not None for a, b in pairs) <= 1


def test_nothing_is_claimed_from_four_months():
    rate = illness(np.random.default_rng(0), 120)
    assert agreement(np.arange(120), rate, 1, rate) is None
