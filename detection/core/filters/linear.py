"""A filter: one linear model for each `Language`, kept as plain weights."""

import io
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from detection.core.filters.features import SLOT_BITS, Recipe, Texts
from detection.core.text.languages import Language
from detection.core.text.numbered import Numbered, Numbers

Scores = NDArray[np.float64]
Flags = NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class Filter:
    """score = the language's intercept + the sum of weight x value over the text's features.

    Until a language has examples of both kinds it has no weights and an intercept of 1, so all
    its posts are kept.
    """

    recipe: Recipe
    columns: Numbers = field(default_factory=lambda: np.zeros(0, np.int64))
    weights: NDArray[np.float16] = field(default_factory=lambda: np.zeros(0, np.float16))
    intercepts: Scores = field(default_factory=lambda: np.ones(len(Language)))

    @cached_property
    def _table(self) -> NDArray[np.float16]:
        table = np.zeros(len(Language) << SLOT_BITS, np.float16)
        table[self.columns] = self.weights
        return table

    def score(self, tokens: Numbered) -> Scores:
        """Return a score for each text; see `keeps`."""
        if not len(self.columns) and len(set(self.intercepts)) == 1:
            return np.full(len(tokens), self.intercepts[0])
        texts = Texts(tokens)
        scores: Scores = self.intercepts[texts.languages]
        for block in texts.blocks(self.recipe):
            weights = self._table[columns(block.slots, texts.languages[block.rows])]
            scores += block.scales * np.bincount(block.rows, weights, texts.count)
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

    @staticmethod
    @lru_cache(maxsize=4)  # Unpacking takes longer than scoring a page's or a delivery's posts.
    def from_bytes(data: bytes) -> "Filter":
        arrays = np.load(io.BytesIO(data), allow_pickle=False)
        recipe = Recipe(arrays["recipe"].item())
        return Filter(recipe, arrays["steps"].cumsum(), arrays["weights"], arrays["intercepts"])


def columns(slots: Numbers, languages: Numbers) -> Numbers:
    """Return where the weights of these features are, in a text of this language."""
    return languages << SLOT_BITS | slots


def keeps(scores: Scores) -> Flags:
    return scores > 0
