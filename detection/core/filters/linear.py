"""A filter: a linear model for each language, kept as plain weights."""

import io
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from detection.core.filters.features import SLOT_BITS, Recipe, by_language
from detection.core.text.numbered import Numbered, Numbers

Scores = NDArray[np.float64]
Flags = NDArray[np.bool_]

# The languages of a stored filter that names none.
_FIRST_CODES = ("en", "ar")


@dataclass(frozen=True, eq=False)
class Filter:
    """score = the language's intercept + the sum of weight x value over the text's features.

    The models are numbered: one for each of `codes`, one for all other languages together, and
    one whose weights are added to those of the `joint` models. A model that has learned nothing
    has no weights and an intercept of 1, so all its posts are kept.
    """

    recipe: Recipe
    columns: Numbers = field(default_factory=lambda: np.zeros(0, np.int64))
    weights: NDArray[np.float16] = field(default_factory=lambda: np.zeros(0, np.float16))
    intercepts: Scores = field(default_factory=lambda: np.ones(len(_FIRST_CODES) + 1))
    codes: tuple[str, ...] = _FIRST_CODES
    joint: tuple[int, ...] = ()

    @cached_property
    def _table(self) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Return each slot's place, and each model's weights by place. Place 0 weighs nothing."""
        used, at = np.unique(self.columns & (1 << SLOT_BITS) - 1, return_inverse=True)
        places = np.zeros(1 << SLOT_BITS, np.int32)
        places[used] = np.arange(1, len(used) + 1)
        table = np.zeros((len(self.codes) + 2, len(used) + 1), np.float32)
        table[self.columns >> SLOT_BITS, at + 1] = self.weights
        table[list(self.joint)] += table[-1]
        return places, table

    def score(self, tokens: Numbered, tags: pl.Series | None = None) -> Scores:
        """Return a score for each text, given its source's language tag if any; see `keeps`."""
        scores = np.full(len(tokens), self.intercepts[0])
        if not len(tokens) or (not len(self.columns) and len(set(self.intercepts)) == 1):
            return scores
        places, table = self._table
        for model, rows, texts in by_language(tokens, tags, self.codes):
            scores[rows] = self.intercepts[model]
            for block in texts.blocks(self.recipe):
                weights = table[model][places[block.slots]]
                scores[rows] += block.scales * np.bincount(block.rows, weights, texts.count)
        return scores

    def to_bytes(self) -> bytes:
        """Return NumPy arrays in a zip file. Steps between columns pack better than columns."""
        file = io.BytesIO()
        np.savez_compressed(
            file,
            recipe=self.recipe.value,
            steps=np.diff(self.columns, prepend=0).astype(np.int32),
            weights=self.weights,
            intercepts=self.intercepts,
            codes=self.codes,
            joint=self.joint,
        )
        return file.getvalue()

    @staticmethod
    @lru_cache(maxsize=4)  # Unpacking takes longer than scoring a page's or a delivery's posts.
    def from_bytes(data: bytes) -> "Filter":
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        recipe = Recipe(arrays["recipe"].item())
        return Filter(
            recipe,
            arrays["steps"].cumsum(),
            arrays["weights"],
            arrays["intercepts"],
            tuple(map(str, arrays.get("codes", _FIRST_CODES))),
            tuple(map(int, arrays.get("joint", ()))),
        )


def columns(slots: Numbers, model: int) -> Numbers:
    """Return where this model's weights for these features are."""
    return model << SLOT_BITS | slots


def keeps(scores: Scores) -> Flags:
    return scores > 0
