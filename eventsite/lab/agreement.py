"""How far annotators agree."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    shared: int
    agreement: float
    kappa: float | None


def cohens_kappa(answers: Sequence[tuple[bool, bool]]) -> float | None:
    """Return `(observed - chance) / (1 - chance)` for two people's answers (Cohen 1960).

    It is undefined when both always gave the same one answer.
    """
    observed = sum(first == second for first, second in answers) / len(answers)
    yes_first, yes_second = (sum(column) / len(answers) for column in zip(*answers, strict=True))
    chance = yes_first * yes_second + (1 - yes_first) * (1 - yes_second)
    return None if chance == 1 else (observed - chance) / (1 - chance)


def pairs(verdicts: Iterable[Mapping[str, bool]]) -> list[Pair]:
    """Compare every two people on the alarms that both judged, given each alarm's verdicts."""
    shared = defaultdict(list)
    for by_person in verdicts:
        for first, second in combinations(sorted(by_person), 2):
            shared[first, second].append((by_person[first], by_person[second]))
    return [
        Pair(*names, len(both), sum(a == b for a, b in both) / len(both), cohens_kappa(both))
        for names, both in sorted(shared.items())
    ]


def majority(verdicts: Iterable[bool]) -> bool | None:
    """Return what most people said, or None for a tie."""
    votes = Counter(verdicts)
    return None if votes[True] == votes[False] else votes[True] > votes[False]
