"""The one place that a text, or a field such as a profile's location, gives."""

from dataclasses import dataclass

import polars as pl

from detection.core.geo import senses
from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.precision import FINENESS

# How many times likelier a name is to be a place in a field that is meant to hold one.
_IN_FIELD = 100
_BATCH_TEXTS = 40_000


@dataclass(frozen=True)
class Geotagger:
    gazetteer: Gazetteer
    home: senses.Home | None = None

    def in_texts(self, texts: pl.Series, countries: pl.Series | None = None) -> pl.DataFrame:
        """Return the gazetteer's columns and `is_pinned` for each text; nulls if it has no place.

        `countries` has the id of the country that each text comes from, where that is known.
        """
        parts = (
            self._choose(
                texts.slice(start, _BATCH_TEXTS),
                countries=None if countries is None else countries.slice(start, _BATCH_TEXTS),
            )
            for start in range(0, len(texts) or 1, _BATCH_TEXTS)
        )
        return pl.concat(parts)

    def in_fields(self, fields: pl.Series) -> pl.DataFrame:
        """Do as `in_texts` for short fields that should hold a place, such as "leeds, uk"."""
        distinct = fields.drop_nulls().unique()
        if distinct.is_empty():
            return self.gazetteer.places.clear(len(fields)).with_columns(is_pinned=False)
        found = self._choose(distinct, expectation=_IN_FIELD).with_columns(field=distinct)
        rows = fields.to_frame("field").join(found, on="field", how="left", maintain_order="left")
        return rows.drop("field")

    def named_in_texts(self, texts: pl.Series) -> pl.DataFrame:
        """Return `row` and the gazetteer's columns for every place that each text names."""
        return senses.resolve(texts, self.gazetteer, home=self.home)

    def _choose(
        self, texts: pl.Series, *, countries: pl.Series | None = None, expectation: float = 1
    ) -> pl.DataFrame:
        named = senses.resolve(
            texts, self.gazetteer, home=self.home, countries=countries, expectation=expectation
        )
        rows = pl.select(row=pl.int_range(len(texts), dtype=pl.UInt32))
        chosen = rows.join(_foremost(named), on="row", how="left", maintain_order="left")
        return self.gazetteer.describe(chosen["id"]).with_columns(chosen["is_pinned"])


def _foremost(named: pl.DataFrame) -> pl.DataFrame:
    """Return the `id` of each row's place, and whether it `is_pinned`.

    Names vote, the more if they are pinned, in an address or after a word such as "in". A country
    needs most of the votes. Within it the town with most wins, at the finest level that is named.
    """
    stress = 1 + 4 * pl.col("is_pinned") + 2 * pl.col("is_address") + (pl.col("cue") >= 20)
    vote, fineness = pl.col("vote"), pl.col("precision").replace_strict(FINENESS)
    return (
        named.with_columns(vote=stress * pl.col("confidence"))
        .filter(vote.sum().over("row", "country") > 0.6 * vote.sum().over("row"))
        .with_columns(
            level=fineness.clip(upper_bound=FINENESS["city"]),
            votes=vote.sum().over("row", pl.coalesce("town", "id")).round(),
            first=pl.col("start").min().over("row", pl.coalesce("town", "id")),
            fineness=fineness,
        )
        .sort(
            "level",
            "votes",
            "first",
            "fineness",
            "start",
            descending=[True, True, False, True, False],
        )
        .unique("row", keep="first")
        .select("row", "id", "is_pinned")
    )
