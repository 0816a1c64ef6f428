"""Precision, recall and F1 for each threshold, as in Thapen et al. (2016)."""

from collections.abc import Container, Iterable, Mapping, Sequence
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
    is_real = {alarm.id: alarm.is_real for alarm in alarms}
    return [outcome(n, is_real, {a.id for a in alarms if a.figure >= n}) for n in thresholds]


def outcome(threshold: float, is_real: Mapping[int, bool], listed: Container[int]) -> Outcome:
    """Hold the ids that a threshold lists against the verdict on each alarm."""
    return Outcome(
        threshold,
        caught=sum(real and pk in listed for pk, real in is_real.items()),
        false_events=sum(not real and pk in listed for pk, real in is_real.items()),
        missed=[pk for pk, real in is_real.items() if real and pk not in listed],
    )


def best(outcomes: Iterable[Outcome], current: float) -> Outcome | None:
    """Return the highest F1. Of equals, the nearest to `current`: no label speaks for the rest."""
    useful = (each for each in outcomes if each.f1)
    return max(useful, key=lambda each: (each.f1, -abs(each.threshold - current)), default=None)
