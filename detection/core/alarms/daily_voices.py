"""Each day's posts, counted in voices."""

import numpy as np
import polars as pl

from detection.core.text.voices import Voices

# On all subjects together, an author counts for at most this many times the day's allowance.
LOUD = 10


def count(matches: pl.DataFrame, authors: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the `voices` of each `day`, `group` and `area`, and those of each `day` as a whole.

    `matches` has those three, and the post's `created_at`, `id`, `author` and `text`. `authors`
    says how many `people` wrote so many `posts` on each `day`, and names each `author` of more
    than `LOUD`. A copied text or a campaign is one voice a day, however many areas and groups it
    is spread over. An author has the day's allowance in each group.
    """
    allowed = allowances(authors)
    matches = matches.join(allowed, on="day").sort("created_at", "text", "id", "group")
    is_first = matches["id"].is_first_distinct()
    posts = matches.filter(is_first)
    days = posts["day"].to_numpy()
    voices = Voices.of(posts, days)
    in_series = voices.weights_in(
        is_first.cum_sum().to_numpy() - 1,
        matches.select(pl.struct("day", "group").rank("dense").cast(pl.Int64))[:, 0].to_numpy(),
        matches["allowance"].to_numpy(),
    )
    series = matches.with_columns(voices=in_series).group_by("day", "group", "area")
    in_day = voices.weights_in(np.arange(len(posts)), days, posts["allowance"].to_numpy())
    volumes = _volumes(posts.with_columns(voices=in_day), authors.join(allowed, on="day"))
    return series.agg(pl.sum("voices")), volumes


def allowances(authors: pl.DataFrame) -> pl.DataFrame:
    """Return each `day`'s `allowance`: as many voices as its median author wrote posts.

    Among the public that is one. Where a dozen outlets write everything, each may say more.
    """
    people = pl.col("people")
    is_upper_half = (2 * people.cum_sum() >= people.sum()).over("day")
    return (
        authors.sort("posts").filter(is_upper_half).group_by("day").agg(allowance=pl.min("posts"))
    )


def _volumes(matched: pl.DataFrame, authors: pl.DataFrame) -> pl.DataFrame:
    """The matching posts' voices, and each author's other posts up to `LOUD` allowances."""
    by_author = matched.group_by("day", "author").agg(matched=pl.len().cast(pl.Int64))
    others = pl.col("posts") - pl.col("matched").fill_null(0)
    too_many = (others - LOUD * pl.col("allowance")).clip(0)
    written = authors.join(by_author, on=["day", "author"], how="left").select(
        "day", voices=(pl.col("people") * (pl.col("posts") - too_many)).cast(pl.Float64)
    )
    repeats = matched.select("day", pl.col("voices") - 1)
    return pl.concat([written, repeats]).group_by("day").agg(pl.sum("voices"))
