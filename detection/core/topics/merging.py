"""When two topics are one. The rules compare shares, so they hold for topics of any size.

Two topics are one if their likeness to each other is at least 0.6 of the cohesion of the looser.
So a tight group, such as one headline's variants, joins the event that it is about. By that alone,
a topic that only a language's common words hold together would take in every other, and grow
looser with each. So their cosine must be a third, and half of their likeness must come from the
larger one's own terms.

They are also one if they have a hashtag to themselves. They never are if they disagree on where it
happened, or on what: a fire and a flood in one town share most of their words.
"""

import numpy as np
from scipy.sparse import csr_array

from detection.core.topics import sparse
from detection.core.topics.assign import SURE_POSTS
from detection.core.topics.crossing import Crossing
from detection.core.topics.sparse import Flags, Floats, Ints
from detection.core.topics.window import CHATTER, Totals, Window

SAME_TOPIC = 0.6
MIN_COSINE = 1 / 3
PASSES = 4
# A term is a topic's own if the odds of a post holding it are so many times those in other topics.
# Those are taken to have 1,000 more posts on other matters, as all may be parts of one event.
OWN_ODDS = 4
OTHER_POSTS = 1_000
# A hashtag joins two topics if it is in these shares of their posts, and this much of it is theirs.
HASHTAG_SHARES = 0.5, 0.15
HASHTAG_OWNED = 0.8
_SAYS_SOMETHING = 0.2
_SAYS_THE_SAME = 0.25


def merge(window: Window) -> None:
    """Move each topic into the nearest larger one that it is the same as."""
    how_many = len(window.topics)
    pairs, changed = np.zeros((how_many, how_many), np.float32), np.arange(how_many)
    for _ in range(PASSES):
        totals = window.totals()
        repeated = sparse.only(totals.counts, totals.counts.data > 1)
        shares = sparse.with_values(
            repeated, repeated.data / sparse.by_cell(repeated, totals.sizes)
        )
        _compare(window, shares, changed, pairs)
        nearest, nearness = _nearest_same(window, totals, shares, pairs)
        # A topic waits for the next pass if the one that it would join is itself moving.
        moves = (nearness > 0) & (nearness[nearest] <= 0)
        if not moves.any():
            return
        window.merge(np.where(moves, nearest, np.arange(len(moves))))
        changed = np.flatnonzero(np.bincount(nearest[moves], minlength=len(moves))[~moves])
        pairs = pairs[~moves][:, ~moves]


def likeness_needed(one: Floats, other: Floats) -> Floats:
    """max(0.6 * the looser cohesion, sqrt(one * other) / 3), for topics of these cohesions."""
    by_looser = SAME_TOPIC * np.minimum(one, other)
    return np.asarray(np.maximum(by_looser, MIN_COSINE * np.sqrt(np.maximum(one * other, 0))))


def _compare(window: Window, shares: csr_array, changed: Ints, pairs: Floats) -> None:
    """Write sum(IDF * share in one * share in the other) into the changed topics' `pairs`."""
    common = sparse.only(shares, (np.bincount(shares.indices) > 1).take(shares.indices))
    weighted = sparse.with_values(common, common.data * window.weights.take(common.indices))
    likeness = Crossing(weighted).products(common[changed])
    pairs[changed] = likeness.T
    pairs[:, changed] = likeness


def _nearest_same(
    window: Window, totals: Totals, shares: csr_array, pairs: Floats
) -> tuple[Ints, Floats]:
    """Return each topic's larger match with most likeness / sqrt(cohesion), and that figure."""
    cohesion, sizes = totals.cohesion, totals.sizes
    pairs[CHATTER] = pairs[:, CHATTER] = -1
    rank = sizes - np.arange(len(sizes)) * 1e-6
    one, other = np.nonzero((pairs >= window.min_likeness) & (rank[:, None] < rank))
    likeness, is_sure = pairs[one, other], sizes[one] >= SURE_POSTS
    is_same = likeness >= likeness_needed(cohesion[one], cohesion[other])
    in_own_terms = _own_terms(shares, sizes)[other[is_same]].multiply(shares[one[is_same]])
    is_same[is_same] = 2 * (in_own_terms @ window.weights) >= likeness[is_same]
    is_same[is_sure] |= _own_a_hashtag(window, shares, sizes, one[is_sure], other[is_sure])
    is_same[is_same] = ~_disagree(shares, window.is_place, one[is_same], other[is_same])
    # A few posts may all dwell on one side of an event, so only many can show another kind.
    is_sure &= is_same
    is_same[is_sure] = ~_disagree(shares, window.is_trigger, one[is_sure], other[is_sure])
    nearness = np.zeros_like(pairs)
    nearness[one, other] = is_same * likeness / np.sqrt(cohesion[other] + 1e-9)
    return nearness.argmax(axis=1), nearness.max(axis=1)


def _own_terms(shares: csr_array, sizes: Floats) -> csr_array:
    """Keep the terms that set each topic apart, which the stop words of any language do not.

    Odds, unlike shares, let an event that fills the stream own a word that nearly all of it holds.
    """
    size = sparse.by_cell(shares, sizes)
    holders_elsewhere = (sizes @ shares).take(shares.indices) - shares.data * size
    here, elsewhere = shares.data, holders_elsewhere / (sizes.sum() - size + OTHER_POSTS)
    return sparse.only(shares, here * (1 - elsewhere) >= OWN_ODDS * elsewhere * (1 - here))


def _own_a_hashtag(
    window: Window, shares: csr_array, sizes: Floats, one: Ints, other: Ints
) -> Flags:
    """Posts with an event's hashtag often leave out the words that the others need."""
    if not len(one):
        return np.zeros(0, bool)
    tags = sparse.only(shares, window.is_hashtag.take(shares.indices))
    commonest, share = sparse.row_best(tags, tags.data)
    uses = sizes @ tags

    def is_shared(first: Ints, second: Ints) -> Flags:
        here, there = share[first].clip(0), tags[second, commonest[first]]
        theirs = here * sizes[first] + there * sizes[second]
        is_owned = theirs >= HASHTAG_OWNED * uses[commonest[first]]
        return np.asarray(is_owned & (here >= HASHTAG_SHARES[0]) & (there >= HASHTAG_SHARES[1]))

    return is_shared(one, other) | is_shared(other, one)


def _disagree(shares: csr_array, kind: Flags, one: Ints, other: Ints) -> Flags:
    """Apply `disagree` to these pairs of topics, on the terms of one kind."""
    if not len(one):
        return np.zeros(0, bool)
    of_kind = sparse.only(shares, kind.take(shares.indices))
    shared = Crossing(of_kind).products(of_kind)
    return disagree(shared[one, one], shared[other, other], shared[one, other])


def disagree(within_one: Floats, within_other: Floats, between: Floats) -> Flags:
    """Whether two groups each use terms of some kind, such as places, but not the same ones.

    Two posts share at least 0.2 such terms within each, and under a quarter as many between them.
    """
    within = np.minimum(within_one, within_other)
    return np.asarray((within >= _SAYS_SOMETHING) & (between < _SAYS_THE_SAME * within))
