"""Each open post's likeliest topic.

    score = log P(topic | time) + sum over the post's terms of [log P(term | topic) + signature]

P(term | topic) is a Pitman-Yor estimate (Teh 2006): counts are discounted, and what that frees is
spread as in the whole stream. It needs no threshold, since chatter competes like any topic.
Alone it sorts posts by manner, with the prayers for every flood together, so the words that
nearly all of a topic's posts hold, and few others, count for more. A post never votes for itself.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from detection.core.topics import sparse
from detection.core.topics.sparse import Flags, Floats, Ints
from detection.core.topics.window import CHATTER, UNPLACED, Totals, Window

DISCOUNT = 0.75
CONCENTRATION = 100
SIGNATURE_WEIGHT = 2
# A share of fewer posts than this is shrunk by half or more, since it may be chance.
SURE_POSTS = 20
LOCAL_SHARE = 0.9  # Of a topic's prior, the part that comes from the posts nearby in time.
FRAME_POSTS = 100
FRAME_DAYS = 0.25
_NEVER = np.float32(-1e30)


@dataclass(frozen=True)
class Fit:
    """How each post sits in its topic."""

    is_typical: Flags  # At least half as like its posts as they are like each other.
    is_stray: Flags  # Hardly like them at all, or in a group that has nothing in common.


def assign(window: Window, *, min_posts: int = 2) -> Fit:
    """Move each open post to its best-scoring topic; an untypical one must outscore chatter."""
    totals, before = window.totals(), window.labels
    scores = _scores(window, totals, totals.sizes >= min_posts)
    as_chatter = scores[:, CHATTER].copy()
    scores[:, CHATTER] = _NEVER / 2
    window.labels = scores.argmax(axis=1)
    score = scores[np.arange(len(before)), window.labels]
    window.labels[totals.sizes[window.labels] < min_posts] = CHATTER
    fit = _fit(window, totals, was_member=window.labels == before)
    is_lost = (score <= as_chatter) & ~fit.is_typical
    window.labels[is_lost] = CHATTER
    return Fit(fit.is_typical & ~is_lost, fit.is_stray | is_lost)


def _scores(window: Window, totals: Totals, is_eligible: Flags) -> Floats:
    """Return each post's score in each topic. It cannot join one with which it shares no term."""
    counts, terms = totals.counts, window.terms
    model = _Model(window, totals)
    prior, own_part, frames = _prior(window, is_eligible)
    lengths = np.diff(terms.indptr)
    gains = model.gains(counts, np.arange(len(prior)), counts.data)
    scores = window.crossing.products(sparse.with_values(counts, gains))
    shares_nothing = scores == 0
    shares_nothing[:, CHATTER] = False
    costs = np.log(model.uses / model.spread).astype(np.float32)
    scores += np.log(prior + 1e-30, dtype=np.float32).T.copy()[frames]
    scores -= np.outer(lengths.astype(np.float32), costs)

    own, members = np.maximum(window.labels, CHATTER), np.flatnonzero(window.labels != UNPLACED)
    others = np.maximum(window.crossing.look_up(counts, own) - 1, 0)
    spread = model.spread[own] - DISCOUNT * sparse.row_sums(terms, others == 0)
    without_itself = (
        sparse.row_sums(terms, model.gains(terms, own, others))
        + np.log(np.maximum(prior[own, frames] - own_part, 1e-30))
        - lengths * np.log(np.maximum(model.uses[own] - lengths, 1) / np.maximum(spread, 1))
    )
    scores[members, own[members]] = without_itself[members]
    scores += shares_nothing * _NEVER
    return scores


def _fit(window: Window, totals: Totals, was_member: Flags) -> Fit:
    """Compare each post's mean likeness to its topic's other posts with the topic's cohesion.

    Topics are taken as they were, lest a flood of strangers make each other look at home.
    """
    terms, own = window.terms, window.labels
    others = window.crossing.look_up(totals.counts, own) - sparse.by_cell(terms, was_member)
    shared = sparse.row_sums(terms, others * window.weights.take(terms.indices))
    likeness = shared / np.maximum(totals.sizes[own] - was_member, 1)
    cohesion, floor = totals.cohesion[own], window.min_likeness
    is_in_no_topic = (cohesion < floor) | (own == CHATTER)
    return Fit(
        is_typical=~is_in_no_topic & (likeness >= np.maximum(cohesion / 2, floor)),
        is_stray=is_in_no_topic | (likeness < floor / 2),
    )


class _Model:
    def __init__(self, window: Window, totals: Totals) -> None:
        counts = totals.counts
        self.window = window
        self.uses = CONCENTRATION + sparse.row_sums(counts, counts.data)
        self.spread = (CONCENTRATION + DISCOUNT * np.diff(counts.indptr)).astype(np.float32)
        self.holders = np.maximum(counts.T @ np.ones(counts.shape[0], np.float32), 1)
        self.sizes = (totals.sizes + SURE_POSTS).astype(np.float32)

    def gains(self, cells: csr_array, topics: Ints, counts: Floats) -> Floats:
        """Return what a term that n of a topic's posts hold adds, over one that none does:

        log(1 + (n - 0.75) / ((100 + 0.75 * the topic's distinct terms) * P(term))) + signature
        signature = 2 * IDF * ((n - 1) / (size + 20))² * n / (its holders in all topics)
        """
        terms = cells.indices.astype(np.intp)
        unseen = sparse.by_cell(cells, self.spread[topics]) * self.window.chances.take(terms)
        share = np.maximum(counts - 1, 0) / sparse.by_cell(cells, self.sizes[topics])
        exclusiveness = counts / self.holders.take(terms)
        signature = SIGNATURE_WEIGHT * self.window.weights.take(terms) * share**2 * exclusiveness
        return np.asarray(np.log1p(np.maximum(counts - DISCOUNT, 0) / unseen) + signature)


def _prior(window: Window, is_eligible: Flags) -> tuple[Floats, Floats, Ints]:
    """Return P(topic | time frame), each post's own part in its topic's, and each post's frame.

    P = 0.9 * its share of nearby posts + 0.1 * its share of all activity. A frame ends after 100
    posts or 6 hours, and counts half as much for each frame of distance.
    """
    position = (
        np.arange(len(window.days)) / FRAME_POSTS + (window.days - window.days[0]) / FRAME_DAYS
    )
    starts, frames = np.unique(position.astype(int), return_inverse=True)
    cells = (window.labels + 1) * len(starts) + frames
    in_frame = np.bincount(cells, minlength=(len(window.topics) + 1) * len(starts))
    nearby = in_frame.reshape(-1, len(starts))[1:] @ 0.5 ** np.abs(starts[:, None] - starts)
    a_post = LOCAL_SHARE / (nearby.sum(axis=0) + 1)
    activity = window.topics.activity + window.open_sizes()
    prior = nearby * a_post + (1 - LOCAL_SHARE) * (activity / activity.sum())[:, None]
    prior[1:] *= is_eligible[1:, None]
    return prior, a_post[frames], frames
