"""Each open post's likeliest topic, found through an inverted index of the topics' terms.

    score = log P(topic | time) + sum over the post's terms of [log P(term | topic) + signature]

P(term | topic) is a Pitman-Yor estimate (Teh 2006): counts are discounted, and what that frees is
spread as in the whole stream. It needs no threshold, since chatter competes like any topic.
Alone it sorts posts by manner, with the prayers for every flood together, so the words that
nearly all of a topic's posts hold, and few others, count for more. A post never votes for itself.
"""

from dataclasses import dataclass

import numpy as np

from detection.core.topics import sparse
from detection.core.topics.sparse import Flags, Floats, Ints
from detection.core.topics.window import CHATTER, Totals, Window

DISCOUNT = 0.75
CONCENTRATION = 100
SIGNATURE_WEIGHT = 2
# A share of fewer posts than this is shrunk by half or more, since it may be chance.
SURE_POSTS = 20
LOCAL_SHARE = 0.9  # Of a topic's prior, the part that comes from the posts nearby in time.
FRAME_POSTS = 100
FRAME_DAYS = 0.25


@dataclass(frozen=True)
class Fit:
    """How each post sits in its topic."""

    is_typical: Flags  # At least half as like its posts as they are like each other.
    is_stray: Flags  # Hardly like them at all, or in a group that has nothing in common.


def assign(window: Window, *, min_posts: int = 2) -> Fit:
    totals = window.totals()
    counts, terms, labels = totals.counts, window.terms, window.labels
    model = _Model(window, totals)
    prior, own_part, frames = _prior(window, totals.sizes >= min_posts)
    lengths = np.diff(terms.indptr)
    gains = model.gains(sparse.rows_of(counts), counts.indices, counts.data)
    scores = terms @ sparse.with_values(counts, gains).T
    posts, topics = sparse.rows_of(scores), scores.indices
    costs = np.log(model.uses / model.spread).astype(np.float32)
    log_prior = np.log(prior + 1e-30, dtype=np.float32)
    values = scores.data + log_prior[topics, frames[posts]] - lengths[posts] * costs[topics]

    own = np.maximum(labels, CHATTER)
    others = np.maximum(_counts_of_terms(window, totals, own) - 1, 0)
    spread = model.spread[own] - DISCOUNT * sparse.row_sums(terms, others == 0)
    without_itself = (
        sparse.row_sums(terms, model.gains(sparse.by_cell(terms, own), terms.indices, others))
        + np.log(np.maximum(prior[own, frames] - own_part, 1e-30))
        - lengths * np.log(np.maximum(model.uses[own] - lengths, 1) / np.maximum(spread, 1))
    )
    is_own = topics == labels[posts]
    values[is_own] = without_itself[posts[is_own]]
    as_chatter = log_prior[CHATTER, frames] - lengths * costs[CHATTER]
    is_chatter = topics == CHATTER
    as_chatter[posts[is_chatter]], values[is_chatter] = values[is_chatter], -np.inf
    window.labels, score = sparse.row_best(scores, values)
    window.labels[totals.sizes[window.labels] < min_posts] = CHATTER
    fit = _fit(window, totals, was_member=window.labels == labels)
    is_lost = (score <= as_chatter) & ~fit.is_typical
    window.labels[is_lost] = CHATTER
    return Fit(fit.is_typical & ~is_lost, fit.is_stray | is_lost)


def _fit(window: Window, totals: Totals, was_member: Flags) -> Fit:
    """Judge by the topics as they were, lest a flood of strangers make each other look at home."""
    terms, own = window.terms, window.labels
    others = _counts_of_terms(window, totals, own) - sparse.by_cell(terms, was_member)
    shared = sparse.row_sums(terms, others * window.weights[terms.indices])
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
        self.holders = np.bincount(counts.indices, counts.data, counts.shape[1]).astype(np.float32)
        self.sizes = (totals.sizes + SURE_POSTS).astype(np.float32)

    def gains(self, topics: Ints, terms: Ints, counts: Floats) -> Floats:
        """Return what each term adds to a topic's score, over a term that it has not seen."""
        unseen = self.spread[topics] * self.window.chances[terms]
        share = np.maximum(counts - 1, 0) / self.sizes[topics]
        exclusiveness = counts / np.maximum(self.holders[terms], 1)
        signature = SIGNATURE_WEIGHT * self.window.weights[terms] * share**2 * exclusiveness
        return np.asarray(np.log1p(np.maximum(counts - DISCOUNT, 0) / unseen) + signature)


def _prior(window: Window, is_eligible: Flags) -> tuple[Floats, Floats, Ints]:
    """Return P(topic | time frame), each post's own part in its topic's, and each post's frame.

    A frame ends after 100 posts or 6 hours, and counts half as much for each frame of distance.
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
    prior[CHATTER] += 0.001
    return prior, a_post[frames], frames


def _counts_of_terms(window: Window, totals: Totals, topics: Ints) -> Floats:
    """Return, for each term of each post, how many posts of the post's topic hold it."""
    if not window.terms.nnz:
        return np.zeros(0, np.float32)
    totals.counts.sort_indices()
    return np.asarray(totals.counts[sparse.by_cell(window.terms, topics), window.terms.indices])
