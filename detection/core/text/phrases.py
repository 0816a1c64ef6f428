"""Finding many phrases at once in numbered tokens."""

from functools import cached_property

import numpy as np
import polars as pl

from detection.core.text import arabic_forms
from detection.core.text.numbered import Numbered
from detection.core.text.stems import folded
from detection.core.text.tokens import one_a_row


class PhraseFinder:
    """Tries a phrase only where its rarest word stands, so common words in it cost nothing.

    An Arabic word is found in any spelling, and through what is attached to it.
    """

    def __init__(self, phrases: pl.DataFrame) -> None:
        """`phrases` has `group_id`, `tokens` and `excepted`."""
        self._phrases = phrases
        self._places = one_a_row(phrases["tokens"]).select(
            "token",
            phrase="row",
            place=pl.int_range(pl.len()).over("row"),
            length=pl.len().over("row").cast(pl.Int64),
        )

    def find(self, tokens: Numbered) -> pl.DataFrame:
        """Return `row` and `group_id` of each phrase that is not within its group's exceptions."""
        fitting = self._readings(tokens.distinct).join(self._places, on="token")
        tried = _tried(tokens, _anchors(tokens, fitting))
        found = (
            tried.with_columns(word=tokens.at[tried["position"].to_numpy()])
            .join(fitting, on=["word", "phrase", "place"], how="semi")
            .filter(pl.len().over("phrase", "start") == pl.col("length"))
        )
        return (
            found.with_columns(self._phrases.select("group_id", "excepted")[found["phrase"]])
            .filter(~pl.col("excepted").any().over("group_id", "position"))
            .select(pl.col("row").cast(pl.UInt32), "group_id")
        )

    def _readings(self, distinct: pl.Series) -> pl.DataFrame:
        """Return each `word`'s number with each `token` of a phrase that it can stand for."""
        words = pl.DataFrame({"word": np.arange(len(distinct)), "token": distinct})
        is_arabic = distinct.str.contains(r"\p{Arabic}")
        if not is_arabic.any():
            return words
        forms = words.filter(is_arabic).select("word", form=folded(distinct.filter(is_arabic)))
        return pl.concat(
            [words.filter(~is_arabic), forms.join(self._arabic_forms, on="form").drop("form")]
        )

    @cached_property
    def _arabic_forms(self) -> pl.DataFrame:
        return arabic_forms.table(self._places["token"].unique())


def _anchors(tokens: Numbered, fitting: pl.DataFrame) -> pl.DataFrame:
    """Keep the rarest place of each phrase whose every place some word fits."""
    rarest = (
        fitting.with_columns(uses=tokens.uses[fitting["word"].to_numpy()])
        .group_by("phrase", "place", "length")
        .agg(pl.sum("uses"))
        .filter(pl.len().over("phrase") == pl.col("length"))
        .sort("uses")
        .unique("phrase", keep="first")
    )
    return fitting.join(rarest, on=["phrase", "place"], how="semi")


def _tried(tokens: Numbered, anchors: pl.DataFrame) -> pl.DataFrame:
    """Lay each phrase over each use of its anchor: a row for each `place`, at a `position`."""
    is_anchor = np.zeros(len(tokens.distinct), bool)
    is_anchor[anchors["word"].to_numpy()] = True
    positions = tokens.where(is_anchor)
    rows, start = tokens.rows[positions], pl.col("start")
    uses = {"anchor": positions, "word": tokens.at[positions], "row": rows}
    return (
        pl.DataFrame({**uses, "first": tokens.edges[rows], "stop": tokens.edges[rows + 1]})
        .join(anchors, on="word")
        .with_columns(start=pl.col("anchor") - pl.col("place"))
        .filter(start >= pl.col("first"), start + pl.col("length") <= pl.col("stop"))
        .select("row", "phrase", "start", "length", place=pl.int_ranges("length"))
        .explode("place")
        .with_columns(position=start + pl.col("place"))
    )
