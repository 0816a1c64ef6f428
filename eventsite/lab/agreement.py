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


@dataclass(frozen=True)
class Change:
    """One person's new verdict on an alarm, or None if they took their label back."""

    id: int
    event_id: int
    name: str
    verdict: str | None


def blind_verdicts(
    changes: Iterable[Change], unblindings: Mapping[str, Sequence[int]]
) -> dict[tuple[int, str], str]:
    """Return each person's last verdict on each alarm before they could see anyone else's.

    They can see others' once their own is in, and taking it back does not make them forget.
    `unblindings` has, for each person, the latest change at each time that they saw all labels.
    """
    blind: dict[tuple[int, str], str] = {}
    sighted: set[tuple[int, str]] = set()
    first_change: dict[int, dict[str, int]] = defaultdict(dict)
    for change in changes:
        key, labellers = (change.event_id, change.name), first_change[change.event_id]
        labellers.setdefault(change.name, change.id)
        others = [first for name, first in labellers.items() if name != change.name]
        if others and any(min(others) <= at < change.id for at in unblindings.get(change.name, ())):
            sighted.add(key)
        if key not in sighted:
            blind.pop(key, None)
            blind |= {key: change.verdict} if change.verdict else {}
        if others:
            sighted |= {(change.event_id, name) for name in labellers} & blind.keys()
    return blind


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
