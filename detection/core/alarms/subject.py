"""What an alarm's posts have in common, with each other and with posts outside it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.special import betainc

from detection.core.languages.words import Words
from detection.core.text import scripts
from detection.core.text.numbered import Numbered
from detection.core.text.tokens import tokenise
from detection.core.text.voices import Voices, Weights

MIN_PEOPLE = 3
# A subject is a word in this share of the voices that were not expected, which is so unlikely.
_SUBJECT_SHARE, _SUBJECT_CHANCE = 0.2, 1e-4
_NEARLY_ALL = 0.75
_MANY = 5


@dataclass(frozen=True)
class Rise:
    excess: float  # The share of the daily counts' voices that was not expected.
    voices_a_person: float  # Over 1 if people posted on several days, or are outlets.


def read_together(texts: pl.Series) -> None:
    """Have the texts of several alarms, and of their contexts, `remembered`."""
    Voices.read_together(texts)
    _content_stems(scripts.segmented(tokenise(texts.unique(maintain_order=True))))


def shared_words(
    texts: pl.Series, voices: Voices, usual: pl.DataFrame, keywords: Sequence[str], rise: Rise
) -> list[str]:
    """Return the stems, other than the keywords', that give these texts a subject.

    Over two voices use such a word, and a fifth of those that were not expected. Its binomial
    tail is under 0.0001, at the higher of its rates in all the `usual` posts' `text` and in those
    that are `of_group`: "seeker" is no news beside "asylum". A word that five voices and three
    quarters of all use is a subject however usual.
    """
    every = pl.concat([texts, usual["text"], pl.Series(keywords, dtype=pl.String)])
    tokens = scripts.segmented(tokenise(every))
    own = np.arange(len(texts))
    weights = voices.weights_in(own, np.zeros_like(own), rise.voices_a_person)
    speakers = pl.DataFrame({"row": own, "person": voices.person, "weight": weights})
    earlier = usual.select("of_group", row=len(texts) + pl.int_range(pl.len()))
    words = (
        pl.DataFrame({"row": tokens.rows, "stem": _content_stems(tokens)})
        .drop_nulls()
        .unique()
        .join(speakers, on="row", how="left")
        .join(earlier, on="row", how="left")
        .group_by("stem")
        .agg(
            pl.sum("weight").round(6),
            people=pl.col("person").drop_nulls().n_unique(),
            rate=pl.max_horizontal(
                (pl.count("of_group") + 0.5) / (len(usual) + 1),
                pl.sum("of_group") / (usual["of_group"].sum() + 1),
            ),
            is_keyword=pl.max("row") >= len(texts) + len(usual),
        )
        .filter(~pl.col("is_keyword"), pl.col("people") > 1, pl.col("weight") > 2)
        .sort("weight", "stem", descending=True)
    )
    users, total = words["weight"].to_numpy(), weights.sum()
    chance = betainc(users, total - users + 1, words["rate"].to_numpy())
    has_risen = (chance < _SUBJECT_CHANCE) & (users >= _SUBJECT_SHARE * rise.excess * total)
    return words["stem"].filter(has_risen | (users >= max(_NEARLY_ALL * total, _MANY))).to_list()


def _content_stems(tokens: Numbered) -> pl.Series:
    """Return each token's stem, or null for a stop word and for a token with no letter."""
    words = Words(tokens)
    is_lettered = tokens.distinct.str.contains(r"\p{L}").to_numpy()[tokens.at]
    return (
        words.stems().gather(tokens.at).set(pl.Series(~is_lettered | words.are("stop_words")), None)
    )


def echoes(posts: pl.DataFrame, weights: Weights, others: pl.DataFrame) -> tuple[float, float]:
    """Return the shares of the posts' voices that copy a text, and that belong to a campaign, which
    five or more of the `others` hold. Both frames have `author` and `text`.
    """
    both = pl.concat([others.select("author", "text"), posts.select("author", "text")])
    voices, own = Voices.of(both), np.s_[len(others) :]
    outside = np.bincount(voices.message[: len(others)], minlength=voices.message.max() + 1)
    shares = weights * (outside[voices.message[own]] >= _MANY) / weights.sum()
    is_copy = voices.campaign[own] < 0
    return float(shares[is_copy].sum()), float(shares[~is_copy].sum())
