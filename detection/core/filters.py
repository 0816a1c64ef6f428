"""The noise filter: a linear SVM on words and word pairs, as in Thapen et al. (2016)."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import NDArray

from detection.core.text.tokens import one_a_row, unigrams_and_bigrams


@dataclass(frozen=True)
class LinearFilter:
    """score = intercept + sum of the text's feature weights / sqrt(its number of features)."""

    weights: dict[str, float]
    intercept: float

    @cached_property
    def _table(self) -> pl.DataFrame:
        return pl.DataFrame({"feature": self.weights.keys(), "weight": self.weights.values()})

    def score(self, tokens: pl.Series) -> NDArray[np.float64]:
        """Return a score for each text; see `keeps`."""
        # Sorted, because a sum of floats depends on its order.
        known = _features(tokens).join(self._table, on="feature").sort("row", "feature")
        parts = (known["value"] * known["weight"]).to_numpy()
        sums = np.bincount(known["row"].to_numpy(), parts, minlength=len(tokens))
        return np.asarray(sums + self.intercept, dtype=np.float64)


def keeps(scores: NDArray[np.float64]) -> NDArray[np.bool_]:
    return scores > 0


def train(tokens: pl.Series, keep: pl.Series) -> LinearFilter:
    """Fit a filter to examples. Both classes count equally, however many each has."""
    # Imported here because it takes a second, and applying a filter does not need it.
    from scipy.sparse import csr_matrix
    from sklearn.svm import LinearSVC

    features = _features(tokens).with_columns(column=pl.col("feature").rank("dense") - 1)
    names = features["feature"].unique().sort()
    cells = (features["row"].to_numpy(), features["column"].to_numpy())
    matrix = csr_matrix((features["value"].to_numpy(), cells), shape=(len(tokens), len(names)))
    svm = LinearSVC(class_weight="balanced", random_state=0).fit(matrix, keep.to_numpy())
    weights = dict(zip(names, svm.coef_[0].round(5).tolist(), strict=True))
    return LinearFilter(weights, round(float(svm.intercept_[0]), 5))


def _features(tokens: pl.Series) -> pl.DataFrame:
    """Return `row`, `feature` and `value` for each text's distinct tokens and token pairs."""
    features = unigrams_and_bigrams(one_a_row(tokens), "feature")
    return features.with_columns(value=1 / pl.len().over("row").sqrt())
