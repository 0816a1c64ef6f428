"""Groups in 24 areas along a line, 30 km apart."""

import numpy as np
import pytest

from detection.core.calibrated import memory, scan
from detection.core.calibrated.collection import Collected, apply_records
from detection.core.calibrated.runs import find_runs
from detection.core.calibrated.watch import Watch

AREAS, DAYS, WORKLOAD = 24, 45, 0.05
EVERYWHERE = AREAS
ZONES = scan.zones_of(np.arange(AREAS)[:, None] * 30.0, np.full(AREAS, 5))


def grids(means):
    counts = np.random.default_rng(0).poisson(means).astype(float)
    return np.concatenate([counts, counts.sum(axis=1, keepdims=True)], axis=1)


def events(means, collected=None):
    counts, watch = grids(means), Watch(len(means), AREAS)
    collected = collected or Collected.steady(DAYS)
    days = {n: watch.step(n, counts[..., n], collected.on(n), ZONES, WORKLOAD) for n in range(DAYS)}
    strong = [r for r in find_runs(days, WORKLOAD) if r.signal.false_events_per_month <= WORKLOAD]
    return [run for run in strong if not run.signal.set_aside]


def usual(mean, groups=1):
    return np.full((groups, AREAS, DAYS), float(mean))


@pytest.mark.parametrize("mean", [0.3, 5, 200])
def test_an_uneven_rise_everywhere_is_one_nationwide_event(mean):
    means = usual(mean)
    means[0, :, 40] *= np.linspace(4, 8, AREAS)
    assert [(run.signal.area, run.first) for run in events(means)] == [(EVERYWHERE, 40)]


def test_a_local_rise_is_one_event_though_it_lifts_the_sum():
    means = usual(5)
    means[0, 3, 40:42] *= 20
    (run,) = events(means)
    assert (run.signal.area, run.first, run.last, run.risen_days) == (3, 40, 41, [40, 41])
    assert run.expected_count == pytest.approx(10, rel=0.25)


def test_a_hot_spot_stands_out_of_a_nationwide_rise():
    means = usual(20)
    means[0, :, 40] *= 2
    means[0, 3, 40] *= 8
    assert {run.signal.area for run in events(means)} == {3, EVERYWHERE}


def test_a_thin_rise_is_found_in_neighbouring_areas_but_not_in_scattered_ones():
    def found(areas):
        means = usual(20)
        means[0, areas, 40] = 34
        return events(means)

    (run,) = found([8, 9, 10, 11, 12])
    assert len({run.signal.area, *run.signal.neighbours} & {8, 9, 10, 11, 12}) >= 3
    assert [run for run in found([0, 5, 11, 17, 23]) if run.signal.neighbours] == []


def test_a_large_rise_does_not_take_in_a_neighbour_with_a_few_posts_to_spare():
    means = usual(0.1)
    means[0, 10, 40:43], means[0, 11, 43] = (50, 100, 45), 4.1
    assert [run.signal.neighbours for run in events(means) if run.signal.area == 10] == [()]


def test_distant_areas_are_no_zone():
    assert scan.zones_of(np.arange(8)[:, None] * 500.0, np.full(8, 5)).nnz == 0


def test_more_posts_of_every_group_from_one_town_raise_no_local_event():
    means = usual(10, groups=12)
    means[:, 3, 30:] *= 3
    assert events(means) == []


def test_a_recorded_new_source_raises_no_event_whatever_it_brings():
    means, collected = usual(0.5, groups=2), Collected.steady(DAYS)
    means[0, :4, 30:] += np.array([5] + [50] * 14)
    means[1, 9, 40] = 30
    apply_records(collected, np.array([[np.nan] * 30 + [0.1] + [1] * 14]))
    assert [(run.signal.group, run.first) for run in events(means, collected)] == [(1, 40)]


def test_a_restored_memory_scores_exactly_as_the_original():
    counts, steady = grids(usual(5, groups=2)), Collected.steady(DAYS)
    watch, copy = Watch(2, AREAS), Watch(2, AREAS)
    for n in range(DAYS):
        if n == 25:
            memory.restore(copy, dict(memory.dump(watch)))
        last = [w.step(n, counts[..., n], steady.on(n), ZONES, 1).figures for w in (watch, copy)]
    np.testing.assert_array_equal(*last)


@pytest.mark.parametrize("groups", [3, 12])
def test_groups_that_have_no_posts_change_no_areas_score(groups):
    def scores(empty):
        counts = grids(np.concatenate([usual(2, groups), usual(0, empty)]))[..., :20]
        watch, steady = Watch(len(counts), AREAS), Collected.steady(20)
        days = [watch.step(n, counts[..., n], steady.on(n), ZONES, 1) for n in range(20)]
        return np.array([day.figures[1:4, :groups, :-1] for day in days[14:]])

    np.testing.assert_allclose(scores(100), scores(0), atol=0.02, equal_nan=False)


def test_a_few_placed_posts_do_not_account_for_a_great_rise_in_those_with_no_place():
    counts, watch, steady = np.zeros((20, 1, AREAS + 1)), Watch(1, AREAS), Collected.steady(20)
    counts[:, 0, EVERYWHERE] = 50
    counts[19, 0, [3, EVERYWHERE]] = 10, 400
    days = [watch.step(n, counts[n], steady.on(n), ZONES, WORKLOAD) for n in range(20)]
    assert {s.area: s.set_aside for s in days[19].signals}[EVERYWHERE] == ""
