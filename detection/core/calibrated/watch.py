"""Every group in every area, judged against one workload.

Grids have a row for each group. Their columns are the areas and, last, `Everywhere`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from detection.core.calibrated import evidence, scan
from detection.core.calibrated.collection import Collected
from detection.core.calibrated.holiday import Occasion
from detection.core.calibrated.tails import Array, Forecast
from detection.core.calibrated.tracker import Tracker, Verdict

# The workload's shares: for `Everywhere`, single areas and zones of areas.
_SHARES = np.array([0.4, 0.45, 0.15])
# Zones overlap, so each is worth only this much of an independent test.
_ZONE_TESTS = 0.6
# An unfinished day is looked at again and again.
_LOOKS_AT_UNFINISHED_DAY = 3
# Signals up to this many times as common as an event are kept, unless they are everyday ones.
WEAK_TIMES, _WEAK_CHANCE = 10, 0.005
# During a rise everywhere, an area is an event of its own if it has risen this much more.
_HOT_SPOT = 2
# However few posts have a place, each accounts for at most so many that have none.
_MOST_UNPLACED = 3
_MANY_AREAS, _MANY_AREAS_SHARE = 5, 1 / 3


@dataclass(frozen=True)
class Signal:
    """One series or cluster, unusual over the `days` that end today."""

    group: int
    area: int
    days: int
    probability: float
    false_events_per_month: float
    severity: float
    neighbours: tuple[int, ...] = ()
    set_aside: str = ""


@dataclass(frozen=True)
class WatchedDay:
    # Grids of count, expected, threshold, score, the day's own deviate, and the strong count.
    figures: Array
    signals: list[Signal]


@dataclass(frozen=True)
class _Budget:
    """A share of the workload, spread evenly over so many tests a day."""

    workload: float
    tests: float  # Over the share.

    @property
    def limit(self) -> float:
        return evidence.limit_for(evidence.daily_chance(self.workload, self.tests))

    @property
    def weak_limit(self) -> float:
        chance = evidence.daily_chance(self.workload * WEAK_TIMES, self.tests)
        return min(self.limit, evidence.limit_for(min(chance, _WEAK_CHANCE)))

    def signal(
        self, cell: tuple[int, int], window: int, posts: float, of: Forecast, score: float
    ) -> Signal:
        """severity = excess / max(deviation, 1); false events = chance * tests * days a month."""
        chance, excess = evidence.chance_of(score), float(posts - of.mean)
        return Signal(
            *cell,
            days=int(evidence.WINDOWS_DAYS[window]),
            probability=chance,
            false_events_per_month=chance * max(self.tests, 1) * evidence.DAYS_IN_MONTH,
            severity=excess / max(float(np.sqrt(of.variance)), 1),
        )


class Watch:
    """`Everywhere` is judged by its own past. An area is judged given what its group did in the
    others and outside them all, so a shared rise shows once, in `Everywhere`.
    """

    def __init__(self, groups: int, areas: int) -> None:
        self.nation = Tracker((1, groups), max_shared_rise=None)
        self.areas = Tracker((groups, areas + 1), max_shared_rise=np.inf)

    def step(
        self,
        day: int,
        counts: Array,
        collected: Collected,
        zones: csr_array,
        workload: float,
        so_far: Array | None = None,
        occasion: Occasion | None = None,
    ) -> WatchedDay:
        """`so_far` is, on an unfinished day, each group's usual share of posts by this time."""
        everywhere, located = counts[:, -1], counts[:, :-1]
        rest = np.maximum(everywhere - located.sum(axis=1), 0)
        local_counts = np.column_stack([located, rest])
        nation = self.nation.step(day, everywhere[None], collected.until(so_far), occasion)
        local = self.areas.step(
            day,
            local_counts,
            collected.until(None if so_far is None else so_far[:, None]),
            occasion,
        )
        shares = _SHARES * [1, located.size > 0, zones.nnz > 0]
        tests = [nation.is_live.sum(), local.is_live[:, :-1].sum(), 0]
        if zones.nnz:
            tests[2] = _ZONE_TESTS * (scan.zone_sums(zones, local.is_live[:, :-1]) > 1).sum()
        looks = 1 if so_far is None else _LOOKS_AT_UNFINISHED_DAY
        wide, narrow, zonal = (
            _Budget(workload, looks * max(n, 1) * shares.sum() / share)
            for n, share in zip(tests, _SHARES, strict=True)
        )
        figures = local.figures(local_counts, narrow.limit)
        figures[..., -1] = nation.figures(everywhere[None], wide.limit)[:, 0]
        strong = local.strong_counts()
        strong[:, -1] = nation.strong_counts()[0]

        signals = [s for s in _signals(local, local_counts, narrow) if s.area < located.shape[1]]
        if zones.nnz:
            signals = _with_clusters(signals, local, local_counts, zones, zonal, narrow)
        for s in _signals(nation, everywhere[None], wide):
            whole = replace(s, group=s.area, area=located.shape[1])
            signals = _apportion(whole, signals, nation, local, local_counts, wide)
        return WatchedDay(np.array([counts, *figures, strong], np.float32), signals)


def _signals(verdict: Verdict, counts: Array, budget: _Budget) -> Iterator[Signal]:
    scores = verdict.scores
    for row, column in np.argwhere(verdict.is_judged & (scores.max(axis=0) > budget.weak_limit)):
        window = int(scores[:, row, column].argmax())
        at = window, row, column
        posts = verdict.windows.earlier[at] + counts[row, column]
        cell = int(row), int(column)
        yield budget.signal(cell, window, posts, verdict.forecast_at(*at), float(scores[at]))


def _with_clusters(
    signals: list[Signal],
    local: Verdict,
    counts: Array,
    zones: csr_array,
    zonal: _Budget,
    own: _Budget,
) -> list[Signal]:
    """Put each cluster in place of the weaker signals of its areas."""
    limits = {"weak_limit": zonal.weak_limit, "limit": zonal.limit, "own_limit": own.limit}
    for c in scan.clusters(local, counts, zones, **limits):
        signal = zonal.signal((c.group, c.areas[0]), c.window, c.posts, c.forecast, c.score)
        signals = [s for s in signals if s.group != c.group or s.area not in c.areas]
        signals.append(replace(signal, neighbours=c.areas[1:]))
    return signals


def _apportion(
    whole: Signal,
    signals: list[Signal],
    nation: Verdict,
    local: Verdict,
    counts: Array,
    budget: _Budget,
) -> list[Signal]:
    """Add `Everywhere`'s signal, and set aside either it or the local ones that it repeats."""
    group = whole.group
    events = [
        s for s in signals if s.group == group and s.false_events_per_month <= budget.workload
    ]
    if not events:
        return [*signals, whole]
    window = int(np.searchsorted(evidence.WINDOWS_DAYS, whole.days))
    posts = np.nan_to_num(local.windows.earlier[window, group] + counts[group])
    mean = local.windows.forecast.mean[window, group]
    risen = sorted({area for s in events for area in (s.area, *s.neighbours)})
    # Posts with no place rise along with those that have one.
    excess = (posts - mean)[risen].sum()
    unplaced = min(mean[-1] / mean[:-1].sum(), _MOST_UNPLACED)
    excess += np.clip(posts[-1] - mean[-1], 0, max(excess * unplaced, 0))
    rest = nation.forecast_at(window, 0, group).deviate(posts.sum() - excess) / nation.scale
    is_widespread = len(events) >= max(_MANY_AREAS, _MANY_AREAS_SHARE * (len(posts) - 1))
    if rest <= budget.limit and not is_widespread:
        return [*signals, replace(whole, set_aside="local")]
    repeats = [s for s in events if is_widespread or posts[s.area] < _HOT_SPOT * mean[s.area]]
    return [*(replace(s, set_aside="nationwide") if s in repeats else s for s in signals), whole]
