"""Precision, recall and F1 for each threshold, as in Thapen et al. (2016)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

MU_MAX_STEPS = (*range(1, 11), 12, 15, 20)


@dataclass(frozen=True)
class Judged:
    id: int
    figure: float  # It is an event at any threshold up to this.
    is_real: bool


@dataclass(frozen=True)
class Outcome:
    threshold: float
    caught: int
    false_events: int
    missed: list[int]

    @property
    def precision(self) -> float | None:
        raised = self.caught + self.false_events
        return self.caught / raised if raised else None

    @property
    def recall(self) -> float | None:
        real = self.caught + len(self.missed)
        return self.caught / real if real else None

    @property
    def f1(self) -> float:
        return 2 * self.caught / (2 * self.caught + self.false_events + len(self.missed) or 1)


def sweep(alarms: Sequence[Judged], thresholds: Iterable[float]) -> list[Outcome]:
    return [
        Outcome(
            threshold,
            caught=sum(a.is_real and a.figure >= threshold for a in alarms),
            false_events=sum(not a.is_real and a.figure >= threshold for a in alarms),
            missed=[a.id for a in alarms if a.is_real and a.figure < threshold],
        )
        for threshold in thresholds
    ]


def best(outcomes: Iterable[Outcome], current: float) -> Outcome | None:
    """Return the highest F1. Of equals, the nearest to `current`: no label speaks for the rest."""
    useful = (outcome for outcome in outcomes if outcome.f1)
    return max(useful, key=lambda each: (each.f1, -abs(each.threshold - current)), default=None)
