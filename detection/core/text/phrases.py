"""Finding many phrases at once in numbered tokens."""

from functools import cached_property

import numpy as np
import polars as pl

from detection.core.aliases import WILDCARD
from detection.core.text import arabic_forms, scripts
from detection.core.text.numbered import Numbered
from detection.core.text.stems import folded
from detection.core.text.tokens import one_a_row

_MAX_PARTICLES = 2


class PhraseFinder:
    """Tries a phrase only where its rarest word stands, so common words in it cost nothing.

    An Arabic word is found in any spelling, and through what is attached to it, and a Korean one
    before its particles. A token may start or end with a wildcard.
    """

    def __init__(self, phrases: pl.DataFrame) -> None:
        """`phrases` has `group_id`, `lang`, `tokens` and `excepted`."""
        # Many languages write "covid" alike, and it is looked for once.
        alike = phrases.group_by("group_id", "tokens", "excepted", maintain_order=True)
        self._phrases = phrases = alike.agg("lang")
        self._places = one_a_row(phrases["tokens"]).select(
            "token",
            phrase="row",
            place=pl.int_range(pl.len()).over("row"),
            length=pl.len().over("row").cast(pl.Int64),
        )

    def find(self, tokens: Numbered) -> pl.DataFrame:
        """Return `row`, `group_id`, `lang` and `words` of each phrase outside the exceptions."""
        fitting = self._readings(tokens.distinct).join(self._places, on="token").unique()
        tried = _tried(tokens, _anchors(tokens, fitting))
        found = (
            tried.with_columns(word=tokens.at[tried["position"].to_numpy()])
            .join(fitting, on=["word", "phrase", "place"], how="semi")
            .filter(pl.len().over("phrase", "start") == pl.col("length"))
        )
        found = found.with_columns(self._phrases.select("group_id", "excepted")[found["phrase"]])
        kept = (
            found.join(found.filter("excepted"), on=["group_id", "position"], how="anti")
            .with_columns(words=pl.lit(tokens.distinct).gather("word"))
            .group_by("phrase", "start")
            .agg(pl.first("row").cast(pl.UInt32), pl.first("group_id"), "words")
        )
        languages = self._phrases["lang"][kept["phrase"]]
        return kept.select("row", "group_id", languages, "words").explode("lang")

    def _readings(self, distinct: pl.Series) -> pl.DataFrame:
        """Return each `word`'s number with each `token` that it can stand for."""
        words = pl.DataFrame({"word": np.arange(len(distinct)), "token": distinct})
        token = pl.col("token")
        readings = [words]
        if len(in_arabic := words.filter(token.str.contains(r"\p{Arabic}"))):
            forms = in_arabic.select("word", form=folded(in_arabic["token"]))
            readings.append(forms.join(self._arabic_forms, on="form").drop("form"))
        korean = words.filter(token.str.contains(r"\p{Hangul}"))
        for _ in range(_MAX_PARTICLES if len(korean) else 0):
            korean = korean.with_columns(scripts.without_particle(token))
            readings.append(korean)
        if len(wild := self._wildcards):
            # A space marks each edge of a word, so that one search finds all three kinds.
            held = (" " + token + " ").str.extract_many(wild["held"].implode(), overlapping=True)
            found = words.select("word", held=held).explode("held").drop_nulls()
            readings.append(found.join(wild, on="held").drop("held"))
        return pl.concat(readings)

    @cached_property
    def _wildcards(self) -> pl.DataFrame:
        """Each `token` with a wildcard, and what must be `held` by a word that stands for it."""
        token, edge = pl.col("token"), pl.escape_regex(WILDCARD)
        wild = self._places.select(token.unique()).filter(token.str.contains(edge))
        return wild.with_columns(held=(" " + token + " ").str.replace_all(f" {edge}|{edge} ", ""))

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
