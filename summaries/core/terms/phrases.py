"""The words that rose, each grown into the phrase that people use it in."""

import math
from collections import Counter
from collections.abc import Iterable, Set
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from summaries.core.paper.terms import Term
from summaries.core.reading import APOSTROPHE, HYPHEN, JOINTS, Flags, Numbers, Reading
from summaries.core.terms.contrast import Contrast

MIN_G2 = 15.1  # p < 0.0001, since a gist offers a few hundred words to test.
MIN_VOICES = 3
MIN_SHARE = 0.04
MAX_PHRASES = 8
MAX_WORDS = 4
COHESION = 0.5
_KINDRED_LETTERS = 5


@dataclass(frozen=True)
class Phrase:
    """`holders` are the texts that hold the word or pair that it grew from."""

    term: Term
    stems: frozenset[str]
    holders: Flags


def phrases(contrast: Contrast, named: Set[str]) -> list[Phrase]:
    """Return phrases that do not overlap, best first. Each grows from a word or a pair that rose.

    None grows from the stems in `named` alone.
    """
    pairs = replace(contrast, reading=contrast.reading.pairs(contrast.gist_size, MIN_VOICES))
    seeds = [(c, n) for c in (contrast, pairs) for n in c.risen(MIN_G2, MIN_VOICES, MIN_SHARE)]
    found: list[Phrase] = []
    used: set[str] = set()
    for counted, seed in sorted(seeds, key=lambda item: -item[0].g2[item[1]]):
        stems = counted.reading.stems[seed].split()
        if not set(stems) <= named and not any(overlaps(stem, used) for stem in stems):
            found.append(_grow(contrast, counted, seed, used, named))
            used |= found[-1].stems
        if len(found) == MAX_PHRASES:
            break
    return found


def spelling(contrast: Contrast, stem: int) -> str:
    """Return the word as the gist most often writes it."""
    return _written(contrast, _places(contrast.reading, stem), 1)


def overlaps(stem: str, used: Iterable[str]) -> bool:
    """Whether it is a used word, or one like it: Afghan and Afghanistan, Ukraine and Ukrainian."""
    letters = ((other, max(min(len(stem), len(other)) - 1, _KINDRED_LETTERS)) for other in used)
    return any(stem[:shared] == other[:shared] for other, shared in letters)


def _places(reading: Reading, stem: int) -> Numbers:
    return np.flatnonzero((reading.stem == stem) & reading.is_content)


def _grow(
    contrast: Contrast, counted: Contrast, seed: int, used: Set[str], named: Set[str]
) -> Phrase:
    """Add a word on either side, perhaps across another, while half the seed's users do.

    The word between is a stop word, or a named one: World Asthma Day beside Asthma Week.
    """
    reading = contrast.reading
    starts, length = _places(counted.reading, seed), len(counted.reading.stems[seed].split())
    needed = max(COHESION * counted.voices[seed], MIN_VOICES)
    while length < MAX_WORDS:
        options = [
            (_voices(contrast, longer), -abs(step), longer, length + abs(step))
            for step in (1, -1, 2, -2)
            if length + abs(step) <= MAX_WORDS
            and len(longer := _extended(contrast, starts, length, step, used, named))
        ]
        if not options or (best := max(options, key=lambda option: option[:2]))[0] < needed:
            break
        starts, length = best[2:]
    shares = contrast.shares_of(_holders(reading, starts))
    starts, length = _in_whole_words(contrast, starts, length)
    span = np.arange(starts[0], starts[0] + length)
    written = _written(contrast, starts, length)
    p_value = math.erfc(math.sqrt(counted.g2[seed] / 2))
    return Phrase(
        Term(written.lower(), *shares, p_value, written),
        frozenset(reading.stems[stem] for stem in reading.stem[span[reading.is_full[span]]]),
        counted.reading.held([seed]) > 0,
    )


def _extended(
    contrast: Contrast, starts: Numbers, length: int, step: int, used: Set[str], named: Set[str]
) -> Numbers:
    """Return where the commonest phrase starts that is `step` words longer, leftwards if < 0."""
    reading = contrast.reading
    edge = starts + length - 1 if step > 0 else starts
    edge = edge[(edge + step >= 0) & (edge + step < len(reading.row))]
    new, beside = edge + step, edge + np.sign(step)
    fits = (reading.row[new] == reading.row[edge]) & reading.is_full[new]
    fits &= ~np.isin(reading.stem[new], reading.numbers(used))
    fits &= reading.stem[new] != reading.stem[edge]
    if abs(step) == 2:
        is_named = np.isin(reading.stem[beside], reading.numbers(named))
        fits &= reading.is_word[beside] & (is_named | ~reading.is_full[beside])
        fits &= reading.is_content[new]
    new, beside = new[fits], beside[fits]
    commonest = _commonest(
        contrast, new, reading.stem[new] * len(reading.stems) + reading.stem[beside]
    )
    return np.asarray(commonest - step - length + 1 if step > 0 else commonest)


def _in_whole_words(contrast: Contrast, starts: Numbers, length: int) -> tuple[Numbers, int]:
    """Take in what most users join to either end: "19 vaccines" becomes "COVID-19 vaccines"."""
    reading = contrast.reading
    # Not the end of "Patel's" or "we'll".
    is_joined = (reading.joint == HYPHEN) | ((reading.joint == APOSTROPHE) & reading.is_full)
    is_joined = np.append(is_joined, False)
    needed = COHESION * _voices(contrast, starts)
    for _ in range(MAX_WORDS):
        before, after = starts[is_joined[starts]] - 1, starts[is_joined[starts + length]]
        options = (
            _commonest(contrast, before, reading.stem[before]),
            _commonest(contrast, after, reading.stem[after + length]),
        )
        longer = max(options, key=lambda option: _voices(contrast, option))
        if _voices(contrast, longer) <= needed:
            break
        starts, length = longer, length + 1
    return starts, length


def _commonest(contrast: Contrast, places: Numbers, kinds: Numbers) -> Numbers:
    """Return the places of the kind that has most voices in the gist."""
    kind = np.unique(kinds, return_inverse=True)[1]
    voices = np.bincount(kind, contrast.in_gist[contrast.reading.row[places]], minlength=1)
    return np.asarray(places[kind == voices.argmax()])


def _holders(reading: Reading, starts: Numbers) -> Flags:
    return np.bincount(reading.row[starts], minlength=reading.size) > 0


def _voices(contrast: Contrast, starts: Numbers) -> float:
    return round(float(contrast.in_gist @ _holders(contrast.reading, starts)), 6)


def _written(contrast: Contrast, starts: Numbers, length: int) -> str:
    reading = contrast.reading
    starts = starts[reading.row[starts] < contrast.gist_size]
    text = reading.written.gather(starts)
    for offset in range(1, length):
        joints = pl.Series(list(JOINTS)).gather(reading.joint[starts + offset])
        text += joints + reading.written.gather(starts + offset)
    # Capitals say little in a hashtag or at the start of a sentence.
    is_telling = ~reading.in_hashtag[starts] & (reading.row[starts - 1] == reading.row[starts])
    is_telling &= ~np.isin(reading.stem[np.maximum(starts - 1, 0)], reading.numbers(".!?\n"))
    weights = contrast.in_gist[reading.row[starts]] * np.where(is_telling, 1, 0.1)
    spellings = Counter[str]()
    for spelled, weight in zip(text.to_list(), weights.tolist(), strict=True):
        spellings[spelled] += weight
    return spellings.most_common(1)[0][0]
