"""False events on simulated noise, as a ratio to the number asked for.

python -m benchmarks.false_events
"""

import numpy as np

from detection.core.calibrated import evidence, flat, scan
from detection.core.calibrated.collection import Collected
from detection.core.calibrated.runs import find_runs
from detection.core.calibrated.tails import Array
from detection.core.calibrated.watch import Watch

POSTS_A_DAY = (0.1, 1, 10, 100, 1000)
WEEK = np.array([1.1, 1.1, 1.1, 1.1, 1.1, 0.8, 0.7])
DAYS, WARM_UP_DAYS, RUNS = 744, 14, 2


def noise(rng: np.random.Generator, means: Array, spread: float, days: int = DAYS) -> Array:
    """Return Poisson counts. With a spread, their means follow the week and vary by that share."""
    means = np.multiply.outer(means, WEEK[np.arange(days) % 7] if spread else np.ones(days))
    wobble = rng.gamma(spread**-2, spread**2, means.shape) if spread else 1
    return rng.poisson(means * wobble).astype(float)


def table_events(counts: Array, workload: float = 1) -> int:
    """Return how many runs of signals `score_counts` gives."""
    signal = flat.score_days(counts, Collected.steady(counts.shape[1]), workload).signal
    return int((signal[:, 1:] & ~signal[:, :-1]).sum())


def pipeline_events(counts: Array, rng: np.random.Generator, workload: float = 1) -> int:
    """Return how many events counts by group, area and day give, `Everywhere` and scan included."""
    groups, areas, days = counts.shape
    zones = scan.zones_of(rng.uniform(0, 400, (areas, 2)), np.full(areas, 10))
    grids = np.concatenate([counts, counts.sum(axis=1, keepdims=True)], axis=1)
    watch, steady = Watch(groups, areas), Collected.steady(days)
    watched = {n: watch.step(n, grids[..., n], steady.on(n), zones, workload) for n in range(days)}
    signals = [run.signal for run in find_runs(watched, workload)]
    return sum(s.false_events_per_month <= workload and not s.set_aside for s in signals)


def main() -> None:
    rng = np.random.default_rng(0)
    asked = RUNS * (DAYS - WARM_UP_DAYS) / evidence.DAYS_IN_MONTH
    print("| Series | Spread |", " | ".join(map(str, POSTS_A_DAY)), "|")
    for shape in ((1,), (40,), (1000,), (5, 39)):
        for spread in (0, 0.3):
            ratios = []
            for mean in POSTS_A_DAY:
                runs = (noise(rng, np.full(shape, mean), spread) for _ in range(RUNS))
                events = (pipeline_events(c, rng) if c.ndim == 3 else table_events(c) for c in runs)
                ratios.append(f"{sum(events) / asked:.2f}")
            print(f"| {' x '.join(map(str, shape))} | {spread} |", " | ".join(ratios), "|")


if __name__ == "__main__":
    main()
