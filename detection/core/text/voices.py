"""Counting people, not posts: each author, copied text and campaign is one voice."""

from dataclasses import dataclass, replace
from datetime import timedelta
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from detection.core.text import copies, hashtags, tokens
from detection.core.text.numbered import Numbers

Weights = NDArray[np.float64]

SAMPLE_POSTS = 15_000  # Of more posts than this, a sample is enough to count.
# Accounts that post one set of hashtags are acting together (Pacheco et al. 2021).
_MIN_HASHTAGS = 3
_MIN_CAMPAIGN_POSTS = 5
_MIN_PEOPLE = 3
_THREAD_POSTS, _THREAD_PAUSE = 9, timedelta(hours=1)
# An alarm stands if half its excess is left, or if enough is for an event, but never on a fifth.
_ALWAYS_ENOUGH, _NEVER_ENOUGH = 0.5, 0.2


@dataclass(frozen=True, eq=False)
class Voices:
    """Who is speaking in a set of posts. Each array has a number for each post."""

    person: Numbers  # Shared by an author's posts. A post with no author is a person.
    text: Numbers  # Shared by copies.
    campaign: Numbers  # Shared by a campaign's posts, and -1 for the others.

    @classmethod
    def of(cls, posts: pl.DataFrame) -> "Voices":
        """`posts` has `author` and `text`."""
        author = posts["author"].rank("dense").cast(pl.Int64).fill_null(0).to_numpy()
        person = np.where(author > 0, author + len(posts), np.arange(len(posts)))
        return cls(person, copies.copies(posts["text"]), campaigns(posts["text"]))

    @cached_property
    def weights(self) -> Weights:
        """Each post's part of a voice.

        A post gets 1 / the posts of its campaign or, outside one, of its text. An author's parts
        are then scaled down to sum to at most 1.
        """
        message = np.where(self.campaign < 0, self.text, len(self.text) + self.campaign)
        share = 1 / np.bincount(message)[message]
        return np.asarray(share / np.maximum(np.bincount(self.person, share), 1)[self.person])

    @property
    def count(self) -> int:
        return round(float(self.weights.sum()))

    @property
    def share(self) -> float:
        """Voices for each post."""
        return self.count / max(len(self.text), 1)

    @property
    def cautious_share(self) -> float:
        """Five more of each keep a handful of posts from proving anything."""
        return (self.count + 5) / (len(self.text) + 5)

    @property
    def main_cause(self) -> str:
        """Why most of the posts that add no voice add none, as an `Event.SetAside`."""
        uncampaigned = replace(self, campaign=np.full(len(self.text), -1))
        left = [len(self.text), self.by_person().count, uncampaigned.count, self.count]
        return ("few_people", "copies", "campaign")[int(np.diff(left).argmin())]

    def by_person(self) -> "Voices":
        """Return the voices as if nobody had copied or campaigned."""
        return Voices(self.person, np.arange(len(self.text)), np.full(len(self.text), -1))


def is_inflated(posts: int, expected: float, share: float, needed_share: float) -> bool:
    """Whether the rise is gone once only `share` of the posts count.

    `needed_share` is how much of the excess an event needs.
    """
    enough = min(max(needed_share, _NEVER_ENOUGH), _ALWAYS_ENOUGH)
    return share < 1 and posts * share - expected < enough * (posts - expected)


def may_be_too_few_people(posts: pl.DataFrame, voices: Voices) -> bool:
    """Whether under three people may have written these posts, which are in order of time.

    Where authors are unknown, all the replies may be one person's side of an argument, and a
    handful of posts in quick succession one person's thread.
    """
    is_first = pl.Series(voices.text).is_first_distinct() & (
        pl.Series(voices.campaign).is_first_distinct() | pl.Series(voices.campaign < 0)
    )
    unsigned = posts.filter(is_first, pl.col("author").is_null())
    is_reply = unsigned["text"].str.starts_with(tokens.MENTION)
    pauses = unsigned.filter(~is_reply)["created_at"].diff()
    in_threads = (pauses < _THREAD_PAUSE).sum() if len(pauses) <= _THREAD_POSTS else 0
    return voices.count - max(int(is_reply.sum()) - 1, 0) - int(in_threads) < _MIN_PEOPLE


def campaigns(texts: pl.Series) -> Numbers:
    """Return a number that five or more texts with one set of hashtags share, or else -1."""
    tags = pl.col("tags")
    key = pl.when(tags.list.len() >= _MIN_HASHTAGS).then(tags.list.join(" "))
    keys = pl.DataFrame({"tags": hashtags.sets_in(texts)}).select(key)
    number = pl.when(pl.len().over(tags) >= _MIN_CAMPAIGN_POSTS).then(tags.rank("dense"))
    return keys.select(number.cast(pl.Int64).fill_null(-1)).to_series().to_numpy()
