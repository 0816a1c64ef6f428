"""Whether an event's phrases tell of one cause or of several."""

from collections.abc import Sequence

import numpy as np

from summaries.core.reading import Flags, Weights
from summaries.core.terms.phrases import Phrase

MAX_CAUSES = 3
MIN_SHARE = 0.05
APART = 1 / 3
MIN_EXPECTED = 2.0


def causes(phrases: Sequence[Phrase], voice: Weights) -> list[list[Phrase]]:
    """Group the phrases by cause, keeping their order.

    A phrase with a twentieth of the voices starts a cause if it meets each earlier cause, in one
    post, at under a third of the rate of chance. Any other joins the cause that it meets most.
    """
    found: list[list[Phrase]] = []
    total = voice.sum()
    for phrase in phrases:
        size = voice @ phrase.holders
        met = np.array([voice @ (holders(cause) & phrase.holders) for cause in found])
        expected = np.array([voice @ holders(cause) for cause in found]) * size / total
        is_apart = np.all((met < APART * expected) & (expected >= MIN_EXPECTED))
        if not found or (is_apart and size >= MIN_SHARE * total and len(found) < MAX_CAUSES):
            found.append([phrase])
        else:
            found[int(np.argmax(met / expected))].append(phrase)
    return found


def holders(cause: Sequence[Phrase]) -> Flags:
    return np.asarray(np.any([phrase.holders for phrase in cause], axis=0))


def in_turn(found: Sequence[Sequence[Phrase]]) -> list[Phrase]:
    """Return each cause's best phrase, and then the rest, the most significant first."""
    rest = [phrase for cause in found for phrase in cause[1:]]
    return [cause[0] for cause in found] + sorted(rest, key=lambda phrase: phrase.term.p_value)
