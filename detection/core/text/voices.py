"""Counting people, not posts: each author, copied text and campaign is one voice."""

from dataclasses import dataclass
from datetime import timedelta

import polars as pl

from detection.core.text import tokens

# Shorter texts, such as "I think I have the flu", are written alike by chance.
_MIN_WORDS = 8
_RUN_WORDS = 4
_MIN_COPIES = 3
_COPIED_SHARE = 0.6
# Accounts that post one set of hashtags are acting together (Pacheco et al. 2021).
_MIN_HASHTAGS = 3
_MIN_CAMPAIGN_POSTS = 5
_MIN_PEOPLE = 3
_THREAD_POSTS, _THREAD_PAUSE = 9, timedelta(hours=1)
# An alarm stands if half its excess is left, or if enough is for an event, but never on a fifth.
_ALWAYS_ENOUGH, _NEVER_ENOUGH = 0.5, 0.2


@dataclass(frozen=True)
class Voices:
    posts: int
    voices: int
    fewest_people: int
    main_cause: str  # Of the posts that add no voice: few_people, copies or campaign.

    @property
    def are_too_few(self) -> bool:
        return self.fewest_people < _MIN_PEOPLE

    @property
    def share(self) -> float:
        """Five more of each keep a handful of posts from proving anything."""
        return (self.voices + 5) / (self.posts + 5)


def count_voices(posts: pl.DataFrame) -> Voices:
    """`posts` has `created_at`, in order, `author` and `text`. An unsigned post is a voice."""
    rows = posts.select("created_at", "author", plain=tokens.plain(pl.col("text"))).with_row_index(
        "row"
    )
    for keys in (_copied_texts(rows), _campaigns(rows)):
        rows = rows.join(keys, on="row", how="left", maintain_order="left")
    lost = {}
    for cause, key in (("few_people", "author"), ("copies", "copy"), ("campaign", "campaign")):
        left = rows.filter(pl.col(key).is_null() | pl.col(key).is_first_distinct())
        lost[cause], rows = len(rows) - len(left), left
    people = _fewest_people(rows)
    return Voices(len(posts), len(rows), people, max(lost, key=lost.__getitem__))


def is_inflated(posts: int, expected: float, share: float, needed_share: float) -> bool:
    """Whether the rise is gone once only `share` of the posts count.

    `needed_share` is how much of the excess an event needs.
    """
    enough = min(max(needed_share, _NEVER_ENOUGH), _ALWAYS_ENOUGH)
    return share < 1 and posts * share - expected < enough * (posts - expected)


def _fewest_people(voices: pl.DataFrame) -> int:
    """Where authors are unknown, all the replies may be one person's side of an argument, and a
    handful of posts in quick succession one person's thread.
    """
    unsigned = voices.filter(pl.col("author").is_null())
    is_reply = unsigned["plain"].str.starts_with(tokens.MENTION)
    pauses = unsigned.filter(~is_reply)["created_at"].diff()
    in_threads = (pauses < _THREAD_PAUSE).sum() if len(pauses) <= _THREAD_POSTS else 0
    return len(voices) - max(int(is_reply.sum()) - 1, 0) - int(in_threads)


def _copied_texts(rows: pl.DataFrame) -> pl.DataFrame:
    """A post is a copy if most of its runs of words are in other posts too (Broder's shingles).

    Its key is its commonest run. Links, mentions and numbers are ignored, as bots vary them.
    """
    token = pl.col("token")
    words = tokens.one_a_row(rows.select(tokens.split(pl.col("plain"))).to_series())
    words = words.filter(token.str.contains(r"^\p{L}")).filter(pl.len().over("row") >= _MIN_WORDS)
    run = pl.concat_str([tokens.neighbour(token, n) for n in range(_RUN_WORDS)], separator=" ")
    runs = words.select("row", run=run).drop_nulls().unique()
    return (
        runs.with_columns(posts=pl.len().over("run"))
        .group_by("row")
        .agg(
            copy=pl.col("run").filter(pl.col("posts") == pl.col("posts").max()).min(),
            copied=(pl.col("posts") >= _MIN_COPIES).mean(),
        )
        .filter(pl.col("copied") >= _COPIED_SHARE)
        .select("row", "copy")
    )


def _campaigns(rows: pl.DataFrame) -> pl.DataFrame:
    hashtags = pl.col("plain").str.to_lowercase().str.extract_all(r"#\w+").list.unique().list.sort()
    return (
        rows.select("row", campaign=hashtags)
        .filter(pl.col("campaign").list.len() >= _MIN_HASHTAGS)
        .with_columns(pl.col("campaign").list.join(" "))
        .filter(pl.len().over("campaign") >= _MIN_CAMPAIGN_POSTS)
    )
