"""Which keyword groups each text mentions."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np
import polars as pl

from detection.core.aliases import EXCEPT, LANGUAGE, WILDCARD
from detection.core.languages import false_friends
from detection.core.text import hashtags, scripts, sentiment
from detection.core.text.numbered import Numbered
from detection.core.text.phrases import PhraseFinder
from detection.core.text.tokens import HASHTAG, pieces, plain, split, tokens_in

# Aliases that stand for the lexicon scorer's verdict, not for words.
SENTIMENT_ALIASES = {
    "sentiment:positive": pl.col("positive") >= sentiment.VERY_STRONG,
    "sentiment:negative": pl.col("negative") >= sentiment.VERY_STRONG,
}
# Raise it with any change to what a stored alias matches. Stored matches are then made again.
VERSION = 1
# A letter that stands in for the wildcard while an alias is cut into tokens.
_WILD_LETTER = "ǂ"
_APOSTROPHE = "['’ʼ]"


class Matcher:
    """Finds every alias of every group in one pass over the tokens.

    An alias matches as whole words, in any letter case, with or without its accents and
    apostrophes, and inside hashtags and unspaced scripts. A phrase does not match across a
    sentence break.
    """

    def __init__(self, aliases_by_group: Mapping[int, Iterable[str]]) -> None:
        aliases = pl.DataFrame(
            [(group, alias) for group, names in aliases_by_group.items() for alias in names],
            schema={"group_id": pl.Int64, "alias": pl.String},
            orient="row",
        )
        is_sentiment = pl.col("alias").is_in(SENTIMENT_ALIASES.keys())
        self._sentiment_groups: list[tuple[int, str]] = aliases.filter(is_sentiment).rows()
        worded = aliases.filter(~is_sentiment).with_columns(
            pl.col("alias").str.replace(LANGUAGE, "${2}").str.strip_chars(" .!?:؟。"),
            lang=pl.col("alias").str.extract(LANGUAGE),
            excepted=pl.col("alias").str.starts_with(EXCEPT),
        )
        self._finder = PhraseFinder(_phrases(_with_numbers_respelt(worded)))

    def match(self, texts: pl.Series, tags: pl.Series | None = None) -> pl.DataFrame:
        """Return `row` (the text's position) and `group_id`, once a match and in order.

        `tags` has the language that each text's source gave it, or null.
        """
        return self.match_and_tokenise(texts, tags)[0]

    def match_and_tokenise(
        self, texts: pl.Series, tags: pl.Series | None = None
    ) -> tuple[pl.DataFrame, Numbered]:
        cut = pieces(texts)
        tokens = tokens_in(cut)
        words = _comparable(tokens)
        worded = pl.concat([self._finder.find(words), self._in_hashtags(cut)])
        found = [false_friends.standing(worded, words, tags)]
        if self._sentiment_groups:
            strengths = sentiment.strengths(tokens)
            found += [
                strengths.filter(SENTIMENT_ALIASES[alias]).select(
                    "row", group_id=pl.lit(group, pl.Int64)
                )
                for group, alias in self._sentiment_groups
            ]
        return pl.concat(found).unique().sort("row", "group_id"), tokens

    def _in_hashtags(self, cut: Numbered) -> pl.DataFrame:
        tagged = cut.distinct.str.contains("#", literal=True)
        tags = Numbered.of(cut.distinct.filter(tagged).str.extract_all(HASHTAG))
        found = self._finder.find(_comparable(Numbered.of(_hashtag_words(tags.distinct))))
        in_pieces = pl.DataFrame({"tag": tags.at, "piece": np.flatnonzero(tagged)[tags.rows]})
        positions = cut.where(tagged)
        return (
            found.select("group_id", "lang", "words", tag=pl.col("row").cast(pl.Int64))
            .join(in_pieces, on="tag")
            .join(
                pl.DataFrame({"row": cut.rows[positions], "piece": cut.at[positions]}), on="piece"
            )
            .select(pl.col("row").cast(pl.UInt32), "group_id", "lang", "words")
        )


def matcher_of(aliases_by_group: Mapping[int, Iterable[str]]) -> Matcher:
    """Return a shared matcher. Making one takes longer than matching a live delivery."""
    return _shared(tuple((group, tuple(names)) for group, names in aliases_by_group.items()))


@lru_cache(maxsize=16)
def _shared(aliases: tuple[tuple[int, tuple[str, ...]], ...]) -> Matcher:
    return Matcher(dict(aliases))


def _with_numbers_respelt(aliases: pl.DataFrame) -> pl.DataFrame:
    """Give a word and its number both spellings: covid-19 and covid19."""
    respelt = (
        aliases.with_columns(pl.col("alias").str.replace_all(r"(\p{L})[ _-]?(\p{N})", spelling))
        for spelling in ("${1} ${2}", "${1}${2}")
    )
    return pl.concat([aliases, *respelt]).unique(maintain_order=True)


def _phrases(aliases: pl.DataFrame) -> pl.DataFrame:
    """Return each alias's `tokens`: as written, without apostrophes, and run into a hashtag."""
    alias = pl.col("alias").str.replace_all(WILDCARD, _WILD_LETTER, literal=True)
    as_written = split(plain(alias))
    forms = (
        as_written,
        split(plain(alias.str.replace_all(_APOSTROPHE, ""))),
        pl.concat_list("#" + as_written.list.join("")),
    )
    phrases = pl.concat(aliases.select("group_id", "lang", "excepted", tokens=f) for f in forms)
    tokens = (
        _comparable(Numbered.of(phrases["tokens"]))
        .frame()
        .filter(pl.col("token") != _WILD_LETTER)
        .group_by("row")
        .agg(pl.col("token").str.replace_all(_WILD_LETTER, WILDCARD))
    )
    return phrases[tokens["row"]].with_columns(tokens=tokens["token"]).unique()


def _comparable(tokens: Numbered) -> Numbered:
    return scripts.by_letter(replace(tokens, distinct=scripts.unaccented(tokens.distinct)))


def _hashtag_words(tags: pl.Series) -> pl.Series:
    """Return each hashtag whole, split at case changes, and split at digits too."""
    cuts = hashtags.spaced(pl.lit(tags)), hashtags.words(pl.lit(tags)).list.join(" ")
    by_case, by_digit = (pl.lit(pl.select(cut).to_series()) for cut in cuts)
    parted = pl.concat_str(
        pl.lit(""),
        by_case,
        pl.when("#" + by_digit != by_case).then(by_digit),
        separator=".",
        ignore_nulls=True,
    )
    return pl.select(pl.concat_list(tags.str.to_lowercase(), split(parted))).to_series()
