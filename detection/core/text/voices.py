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
_THREAD_POSTS, _THREAD_PAUSE = 9, timedelta(hours=1)


@dataclass(frozen=True, eq=False)
class Voices:
    """Who is speaking in a set of posts. Each array has a number for each post."""

    person: Numbers  # Shared by an author's posts. A post with no author is a person.
    text: Numbers  # Shared by copies.
    campaign: Numbers  # Shared by a campaign's posts, and -1 for the others.

    @classmethod
    def of(cls, posts: pl.DataFrame, scopes: Numbers | None = None) -> "Voices":
        """`posts` has `author` and `text`. No voice spans two scopes, such as days."""
        scopes = np.zeros(len(posts), np.int64) if scopes is None else scopes
        if posts.is_empty():
            return cls(scopes, scopes, scopes)
        author = posts["author"].rank("dense").cast(pl.Int64).fill_null(0).to_numpy()
        person = _pairs(scopes, np.where(author > 0, author + len(posts), np.arange(len(posts))))
        text, signature = copies.copies_and_signatures(posts["text"], person, scopes)
        tagged = campaigns(posts["text"], scopes)
        return cls(person, text, np.where(signature < 0, tagged, len(posts) + signature))

    @staticmethod
    def read_together(texts: pl.Series) -> None:
        """Have the texts of several sets of posts `remembered`."""
        distinct = texts.unique(maintain_order=True)
        tokens.tokenise(distinct)
        hashtags.sets_in(distinct)

    @cached_property
    def message(self) -> Numbers:
        """Shared by a campaign's posts and, outside one, by copies."""
        return np.where(self.campaign < 0, self.text, len(self.text) + self.campaign)

    @cached_property
    def weights(self) -> Weights:
        """Each post's part of a voice, when all the posts are counted together."""
        posts = np.arange(len(self.text))
        return self.weights_in(posts, np.zeros_like(posts), 1)

    def weights_in(self, posts: Numbers, tallies: Numbers, allowance: Numbers | float) -> Weights:
        """Return the part of a voice that each of these posts has in the tally given beside it.

        A message is one voice, shared among its posts in whatever tally. A post's stake is 1 / its
        author's posts, so a bot that copies everyone takes little from each.
        An author's parts in a tally are then scaled down to sum to at most the `allowance`.
        """
        share = self._shares[posts]
        speaker = _pairs(tallies, self.person[posts])
        return np.asarray(share / np.maximum(np.bincount(speaker, share)[speaker] / allowance, 1))

    @cached_property
    def _shares(self) -> Weights:
        stake = 1 / np.bincount(self.person)[self.person]
        return np.asarray(stake / np.bincount(self.message, stake)[self.message])

    @property
    def count(self) -> int:
        return round(float(self.weights.sum()))

    @property
    def share(self) -> float:
        """Voices for each post."""
        return self.count / max(len(self.text), 1)

    @property
    def main_cause(self) -> str:
        """Why most of the posts that add no voice add none, as an `Event.SetAside`."""
        uncampaigned = replace(self, campaign=np.full(len(self.text), -1))
        left = [len(self.text), self.by_person().count, uncampaigned.count, self.count]
        return ("few_people", "copies", "campaign")[int(np.diff(left).argmin())]

    def by_person(self) -> "Voices":
        """Return the voices as if nobody had copied or campaigned."""
        return Voices(self.person, np.arange(len(self.text)), np.full(len(self.text), -1))

    def at_fewest(self, posts: pl.DataFrame) -> "Voices":
        """Return the voices if the posts with no author came from as few people as they may have.

        All the replies may be one person's side of an argument, and a handful of posts in quick
        succession one person's thread. `posts` also has `created_at`, and is in that order.
        """
        is_unsigned = posts["author"].is_null().to_numpy()
        is_reply = posts["text"].str.starts_with(tokens.MENTION).to_numpy()
        person = self.person.copy()
        replies = np.flatnonzero(is_unsigned & is_reply)
        person[replies] = person[replies[:1]]
        others = np.flatnonzero(is_unsigned & ~is_reply)
        if len(np.unique(self.message[others])) <= _THREAD_POSTS:
            pauses = posts["created_at"].gather(others).diff()
            starts = (pauses >= _THREAD_PAUSE).fill_null(True).to_numpy()
            person[others] = person[others[starts]][np.cumsum(starts) - 1]
        return replace(self, person=person)


def campaigns(texts: pl.Series, scopes: Numbers | None = None) -> Numbers:
    """Return a number that five or more texts with one set of hashtags share, or else -1."""
    tags = pl.col("tags")
    key = pl.concat_str(pl.col("scope"), tags.list.join(" "))
    keys = pl.DataFrame({"tags": hashtags.sets_in(texts)}).with_columns(
        scope=0 if scopes is None else scopes
    )
    keys = keys.select(tags=pl.when(tags.list.len() >= _MIN_HASHTAGS).then(key))
    number = pl.when(pl.len().over(tags) >= _MIN_CAMPAIGN_POSTS).then(tags.rank("dense"))
    return keys.select(number.cast(pl.Int64).fill_null(-1)).to_series().to_numpy()


def _pairs(first: Numbers, second: Numbers) -> Numbers:
    """Return a small number for each distinct pair."""
    return np.unique(first * (second.max(initial=0) + 1) + second, return_inverse=True)[1]
