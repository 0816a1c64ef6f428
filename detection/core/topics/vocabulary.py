"""What the stream has taught about each term: how rare it is, and whether it is a stop word."""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_array

from detection.core.topics.sparse import Flags, Floats, Ints
from detection.core.topics.terms import COLUMNS

# The stream is taken to follow so many posts on other matters. Without them, the name of an event
# that fills a small collection would look as common as a stop word.
PRIOR_POSTS = 10_000
REMEMBERED_POSTS = 100_000
STOP_WORD_SHARE = 0.05
STOP_WORD_DAYS = 28
_POSTS_TO_JUDGE_A_SHARE = 100


def _zeros() -> Floats:
    return np.zeros(COLUMNS, np.float32)


@dataclass
class Vocabulary:
    posts: float = 0
    uses: float = 0
    holders: Floats = field(default_factory=_zeros)  # Of each term, among `posts`.
    tagged: Floats = field(default_factory=_zeros)  # Those in which it is a whole hashtag.
    spell_start_day: float = np.nan
    spell_posts: int = 0
    spell_holders: Floats = field(default_factory=_zeros)
    steadiness: Floats = field(default_factory=_zeros)  # The share of recent days it was common.

    def learn(self, terms: csr_array, hashtags: csr_array, days: Floats) -> None:
        holders = np.bincount(terms.indices, minlength=COLUMNS).astype(np.float32)
        kept = min(1, REMEMBERED_POSTS / (self.posts + len(days)))
        self.holders = (self.holders + holders) * kept
        tagged = np.bincount(hashtags.indices, minlength=COLUMNS).astype(np.float32)
        self.tagged = (self.tagged + tagged) * kept
        self.posts, self.uses = (self.posts + len(days)) * kept, (self.uses + terms.nnz) * kept
        self.spell_holders += holders
        self.spell_posts += len(days)
        self.spell_start_day = float(np.fmin(self.spell_start_day, days[0]))
        if days[-1] - self.spell_start_day >= 1 and self.spell_posts >= _POSTS_TO_JUDGE_A_SHARE:
            self._end_spell(float(days[-1]))

    def is_stop_word(self, columns: Ints) -> Flags:
        """True of a term in over 5% of posts for four weeks, as the words collected by are."""
        return self.steadiness[columns] > 0.5

    def is_hashtag(self, columns: Ints) -> Flags:
        """True of a term such as #yycflood, which is seldom written as a plain word."""
        return self.tagged[columns] > 0.8 * self.holders[columns]

    def rarity(self, columns: Ints) -> Floats:
        """IDF = log((posts + 10,000) / (holders + 10)), so all rare terms weigh much alike."""
        one_in = (self.posts + PRIOR_POSTS) / (self.holders[columns] + 10)
        return np.asarray(np.log(one_in), np.float32)

    def chance(self, columns: Ints) -> Floats:
        """P(term) = (holders + 1) / (uses of all terms, as if there were 10,000 more posts)."""
        uses = max(self.uses, 1) * (1 + PRIOR_POSTS / self.posts)
        return (self.holders[columns] + 1) / np.float32(uses)

    def _end_spell(self, day: float) -> None:
        """Move steadiness towards whether each term was common, with a half-life of 28 days."""
        # One spell alone, however long, makes no stop word.
        kept = 0.5 ** (min(day - self.spell_start_day, STOP_WORD_DAYS / 4) / STOP_WORD_DAYS)
        is_common = self.spell_holders > STOP_WORD_SHARE * self.spell_posts
        self.steadiness = (kept * self.steadiness + (1 - kept) * is_common).astype(np.float32)
        self.spell_start_day, self.spell_posts, self.spell_holders = day, 0, _zeros()
