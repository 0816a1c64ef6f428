"""A filter: one linear model for Arabic and one for other text, kept as plain weights."""

import io
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from detection.core.text.features import SLOT_BITS, Numbers, Recipe, Texts

Scores = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Filter:
    """score = the language's intercept + the sum of weight x value over the text's features.

    Index 0 is other text and 1 is Arabic: see `columns`. Until a language has examples of both
    kinds it has no weights and an intercept of 1, so all its posts are kept.
    """

    recipe: Recipe
    columns: Numbers = field(default_factory=lambda: np.zeros(0, np.int64))
    weights: NDArray[np.float16] = field(default_factory=lambda: np.zeros(0, np.float16))
    intercepts: Scores = field(default_factory=lambda: np.ones(2))

    @cached_property
    def _table(self) -> NDArray[np.float16]:
        table = np.zeros(2 << SLOT_BITS, np.float16)
        table[self.columns] = self.weights
        return table

    def score(self, tokens: pl.Series) -> Scores:
        """Return a score for each text; see `keeps`."""
        if not len(self.columns) and self.intercepts[0] == self.intercepts[1]:
            return np.full(len(tokens), self.intercepts[0])
        texts = Texts(tokens)
        scores: Scores = self.intercepts[texts.is_arabic.astype(int)]
        for block in texts.blocks(self.recipe):
            weights = self._table[columns(block.slots, texts.is_arabic[block.rows])]
            scores += np.bincount(block.rows, block.values * weights, texts.count)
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
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Filter":
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        recipe = Recipe(arrays["recipe"].item())
        return cls(recipe, arrays["steps"].cumsum(), arrays["weights"], arrays["intercepts"])


def columns(slots: Numbers, is_arabic: Flags) -> Numbers:
    """Return where the weights of these features are, in a text of this language."""
    return slots << 1 | is_arabic


def keeps(scores: Scores) -> Flags:
    return scores > 0
