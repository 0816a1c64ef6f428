"""Online clustering: the state that lasts, and one step of it.

A step takes up to 2,000 new posts with the 1,000 before them, whose topics may still change. So
posts cluster much alike whether they come a few at a time or a year at once.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from detection.core.topics import assign, centroids, sparse
from detection.core.topics.merging import merge
from detection.core.topics.seeding import seed
from detection.core.topics.sparse import Flags, Floats, Ints
from detection.core.topics.splitting import split
from detection.core.topics.terms import COLUMNS, WORD_COLUMNS, Bags, bag_hashes, trigger_columns
from detection.core.topics.vocabulary import Vocabulary
from detection.core.topics.window import CHATTER, UNPLACED, Topics, Window

STEP_POSTS = 2_000
OPEN_POSTS = 1_000
IDLE_DAYS = 7
MIN_TOPIC_POSTS = 5
# Activity halves once both a day and this many posts have passed.
HALF_LIFE_POSTS = 2_000
# These bound memory: a larger topic is thinned to a sample, and the least active topics go.
MAX_TOPIC_POSTS = 2_000
MAX_CELLS = 150_000
ROUNDS = 2


@dataclass(frozen=True)
class Posts:
    keys: Ints  # A row for each post, of whatever the caller knows it by.
    days: Floats  # Times, in days.
    terms: csr_array
    hashtags: csr_array
    is_short: Flags
    topics: Ints  # Ids.
    is_typical: Flags

    @classmethod
    def new(cls, keys: Ints, days: Floats, bags: Bags) -> "Posts":
        topics, is_typical = np.full(len(days), UNPLACED), np.zeros(len(days), bool)
        return cls(keys, days, bags.terms, bags.hashtags, bags.is_short, topics, is_typical)

    def __len__(self) -> int:
        return len(self.days)

    def take(self, rows: Ints) -> "Posts":
        return Posts(**{name: value[rows] for name, value in vars(self).items()})

    def then(self, later: "Posts") -> "Posts":
        both = {
            name: vstack([value, getattr(later, name)], format="csr")
            if isinstance(value, csr_array)
            else np.concatenate([value, getattr(later, name)])
            for name, value in vars(self).items()
        }
        return Posts(**both).take(np.argsort(both["days"], kind="stable"))


@dataclass(frozen=True)
class Step:
    """Apply `merges`, of one topic id into another, and then give these posts their topics."""

    merges: dict[int, int]
    keys: Ints
    topics: Ints
    ids: Ints  # The topics that have these posts or have merged, with their term counts and sizes.
    counts: csr_array
    sizes: Floats


def _no_posts() -> Posts:
    keys = np.zeros((0, 2), np.int64)
    terms, flags = sparse.empty(0, COLUMNS), np.zeros(0, bool)
    return Posts.new(keys, np.zeros(0), Bags(terms, terms, flags, flags))


@dataclass
class Stream:
    is_best: bool = True
    day: float = -np.inf  # Of the latest post.
    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    topics: Topics = field(default_factory=lambda: Topics.none(COLUMNS))
    open: Posts = field(default_factory=_no_posts)

    def batches(self, keys: Ints, days: Floats, bags: Bags, rows: Ints) -> Iterator[Posts]:
        """Yield those of these rows that are not left out, oldest first, a step at a time."""
        is_left_out = bags.is_repetitive | (np.diff(bags.terms.indptr) == 0)
        rows = rows[~(is_left_out if self.is_best else is_left_out | bags.is_short)[rows]]
        rows = rows[np.argsort(days[rows], kind="stable")]
        posts, start = Posts.new(keys, days, bags), 0
        while start < len(rows):
            ahead = rows[start : start + STEP_POSTS]
            batch = ahead[days[ahead] < days[ahead[0]] + IDLE_DAYS]
            yield posts.take(batch)
            start += len(batch)

    def add(self, new: Posts) -> Step:
        """Cluster these posts with the open ones, then settle all but the latest 1,000."""
        self.vocabulary.learn(new.terms, new.hashtags, new.days)
        self._pass_time(new)
        # Topics keep the stop words that they have counted, which may be what tells them apart.
        telling = sparse.only(new.terms, ~self.vocabulary.is_stop_word(new.terms.indices))
        posts = self.open.then(replace(new, terms=telling))
        window, columns, copy_of = self._window(posts)
        if self.is_best:
            is_typical = _regroup(window)
        else:
            centroids.join_nearest(window)
            is_typical = np.ones(len(window.labels), bool)
        ids, totals = window.topics.ids, window.totals()
        self.topics = replace(
            window.topics, counts=sparse.renumbered(window.topics.counts, columns, COLUMNS)
        )
        posts = replace(posts, topics=ids[window.labels][copy_of], is_typical=is_typical[copy_of])
        still_open = OPEN_POSTS if self.is_best else 0
        self._settle(posts, np.arange(len(posts)) < len(posts) - still_open)
        has_changed = (window.open_sizes() > 0) | np.isin(ids, list(window.merges.values()))
        rows = np.flatnonzero(has_changed & (ids != CHATTER))
        counts = sparse.renumbered(totals.counts[rows], columns, COLUMNS)
        return Step(window.merges, posts.keys, posts.topics, ids[rows], counts, totals.sizes[rows])

    def follow(self, merges: dict[int, int]) -> None:
        """Make the merges that another stream made of the same topics, lest this one undo them."""
        if merges.keys().isdisjoint(self.topics.ids.tolist()):
            return
        ids, rows = np.unique(final_ids(self.topics.ids, merges), return_inverse=True)
        self.topics = self.topics.pooled(rows, ids)
        self.open = replace(self.open, topics=final_ids(self.open.topics, merges))

    def _pass_time(self, new: Posts) -> None:
        """activity *= 0.5^min(days, posts / 2,000). Then drop what is idle, or too much to keep."""
        if (is_idle := self.open.days < new.days[0] - IDLE_DAYS).any():
            self._settle(self.open, is_idle)
        topics, days = self.topics, float(new.days[-1]) - self.day
        has_times = new.days[-1] != 0
        self.day = max(self.day, float(new.days[-1]))
        half_lives = len(new) / HALF_LIFE_POSTS
        topics.activity *= 0.5 ** (np.clip(days, 0, half_lives) if has_times else half_lives)
        is_live = (topics.activity >= 1) & (topics.last_days >= new.days[0] - IDLE_DAYS)
        is_live = (is_live & (topics.sizes > 1)) | (not self.is_best)
        busiest = np.argsort(-topics.activity * is_live, kind="stable")
        is_live[busiest[np.cumsum(np.diff(topics.counts.indptr)[busiest]) > MAX_CELLS]] = False
        is_live |= np.isin(topics.ids, self.open.topics) | (topics.ids == CHATTER)
        self.topics = topics.take(np.flatnonzero(is_live))
        self.topics.activity[CHATTER] = max(self.topics.activity[CHATTER], 1)

    def _window(self, posts: Posts) -> tuple[Window, Ints, Ints]:
        """Return a window, the term that each of its columns stands for, and each post's row."""
        first, copy_of = _distinct(posts.terms) if self.is_best else (np.arange(len(posts)),) * 2
        posts = posts.take(first)
        terms, counts = posts.terms, self.topics.counts
        counts.sort_indices()
        is_used = np.zeros(COLUMNS, bool)
        is_used[terms.indices] = is_used[counts.indices] = is_used[0] = True
        columns, numbers = np.flatnonzero(is_used), np.zeros(COLUMNS, np.int32)
        numbers[columns] = np.arange(len(columns))
        window = Window(
            sparse.renumbered(terms, numbers, len(columns)),
            posts.days,
            posts.is_short,
            self._teaching_rows(posts),
            replace(self.topics, counts=sparse.renumbered(counts, numbers, len(columns))),
            self.vocabulary.rarity(columns),
            self.vocabulary.chance(columns),
            is_place=columns >= WORD_COLUMNS,
            is_hashtag=self.vocabulary.is_hashtag(columns),
            is_trigger=np.isin(columns, trigger_columns()),
        )
        return window, columns, copy_of

    def _rows(self, ids: Ints) -> Ints:
        order = np.argsort(self.topics.ids)
        return np.asarray(order[np.searchsorted(self.topics.ids[order], ids)])

    def _teaching_rows(self, posts: Posts) -> Ints:
        """Only its typical posts shape a topic, or it would drift to what all posts share."""
        teaches = posts.is_typical | (posts.topics == CHATTER)
        return np.where(teaches, self._rows(posts.topics), UNPLACED)

    def _settle(self, posts: Posts, settles: Flags) -> None:
        """Count these posts into their topics for good, and leave the others open."""
        self.open = posts.take(np.flatnonzero(~settles))
        if not settles.any():
            return
        settling, topics = np.flatnonzero(settles), self.topics
        posts = posts.take(
            settling[_distinct(posts.terms[settling])[0]] if self.is_best else settling
        )
        rows = self._teaching_rows(posts)
        topics.activity += np.bincount(self._rows(posts.topics), minlength=len(topics))
        np.maximum.at(topics.last_days, rows[rows >= 0], posts.days[rows >= 0])
        counts = topics.counts + sparse.pooled(posts.terms, rows, len(topics))
        sizes = topics.sizes + np.bincount(rows[rows >= 0], minlength=len(topics))
        kept = sparse.by_cell(counts, np.minimum(1, MAX_TOPIC_POSTS / np.maximum(sizes, 1)))
        thinned = np.flatnonzero(kept < 1)
        rng = np.random.default_rng(counts.nnz)
        counts.data[thinned] = rng.binomial(counts.data[thinned].astype(int), kept[thinned])
        counts.eliminate_zeros()
        topics.counts, topics.sizes = counts, np.minimum(sizes, MAX_TOPIC_POSTS)


def _regroup(window: Window) -> Flags:
    """Give every open post a topic, or none. Return which are typical of theirs."""
    fit = assign.assign(window)
    window.labels[~fit.is_typical] = UNPLACED
    for _ in range(ROUNDS):
        seed(window)
        merge(window)
        split(window)
        fit = assign.assign(window)
    split(window)
    merge(window)
    window.labels[fit.is_stray] = CHATTER
    for _ in range(2):
        fit = assign.assign(window, min_posts=MIN_TOPIC_POSTS)
    window.labels[fit.is_stray] = CHATTER
    return fit.is_typical


def _distinct(terms: csr_array) -> tuple[Ints, Ints]:
    """Return the first of each set of copies, in order, and which of those each post copies."""
    _, first, copy_of = np.unique(bag_hashes(terms), return_index=True, return_inverse=True)
    order = np.argsort(first)
    return first[order], np.argsort(order)[copy_of]


def final_ids(ids: Ints, merges: dict[int, int]) -> Ints:
    """Return the topic that each of these has ended in."""

    def follow(topic: int) -> int:
        while topic in merges:
            topic = merges[topic]
        return topic

    distinct, places = np.unique(ids, return_inverse=True)
    return np.array([follow(topic) for topic in distinct.tolist()], np.int64)[places]
