"""Fitting filters: a linear SVM (Thapen et al. 2016) or Naive Bayes (Alsaedi et al. 2016)."""

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix, hstack
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from detection.core.filters.features import SLOT_BITS, Recipe, by_language
from detection.core.filters.linear import Filter, Flags, Scores, columns
from detection.core.languages import folders
from detection.core.text.numbered import Numbers
from detection.core.text.tokens import tokenise

SVM_COST = 0.5
_JOINT_COST = 0.3
# Added to the joint models' scores, since later stages can shed chatter but cannot regain a dropped
# post. They keep 93% to 95% of the shipped reports in cross-validation.
LEANS = {Recipe.ILLNESS: 0.3, Recipe.EVENT: 0.25}
# What all languages share counts this many times a language's own, chosen by cross-validation.
_SHARED_EMPHASIS = 2.0
_LEAST_WEIGHT = 0.004


class Trainer:
    """Fits any number of filters to one set of texts, whose features it works out once.

    A feature that only one text has is left out if that text `is_private`, so that the weights
    hold nothing peculiar to one person's post.
    """

    def __init__(
        self,
        recipe: Recipe,
        texts: pl.Series,
        is_private: Flags | bool = False,
        tags: pl.Series | None = None,
    ) -> None:
        self._recipe = recipe
        self._codes = tuple(code for code, each in folders.supported().items() if each.cues())
        self._joint = [
            model
            for model, code in enumerate(self._codes)
            if recipe in LEANS and not folders.supported()[code].learns_apart(recipe)
        ]
        self._models = np.zeros(len(texts), np.int64)
        found = []
        for model, rows, parsed in by_language(tokenise(texts), tags, self._codes):
            self._models[rows] = model
            for block in parsed.blocks(recipe):
                at, values = rows[block.rows], block.scales[block.rows]
                found.append((at, columns(block.slots, model), values))
                if block.is_of_cues and model in self._joint:
                    found.append((at, columns(block.slots, len(self._codes) + 1), values))
        at, wide, values = map(np.concatenate, zip(*found, strict=True))
        self._columns, narrow = np.unique(wide, return_inverse=True)
        self._matrix = csr_matrix((values, (at, narrow)), (len(texts), len(self._columns)))
        self._support = np.where(np.broadcast_to(is_private, len(texts)), 1, 2)

    def fit(self, keep: Flags, importance: Scores) -> Filter:
        """Learn from the texts whose `importance` is above 0.

        The shipped recipes learn all the languages that have cues together, each cue once for all
        and once for its language (Daumé 2007). Otherwise each language is learned by itself.
        """
        weights, intercepts = np.zeros(len(self._columns)), np.ones(len(self._codes) + 1)
        apart = ([model] for model in range(len(intercepts)) if model not in self._joint)
        for models in (self._joint, *apart):
            rows = (importance > 0) & np.isin(self._models, models)
            matrix = self._matrix[rows]
            common = np.flatnonzero(self._support[rows] @ matrix.sign() >= 2)
            if len(set(keep[rows])) == 2 and len(common):
                weights[common], intercepts[models] = self._learn(
                    matrix[:, common], common, rows, models, keep[rows], importance[rows]
                )
        intercepts[self._joint] += LEANS.get(self._recipe, 0)
        used = abs(weights) >= _LEAST_WEIGHT
        small = weights[used].astype(np.float16)
        codes, joint = self._codes, tuple(self._joint)
        return Filter(self._recipe, self._columns[used], small, intercepts.round(4), codes, joint)

    def _learn(
        self,
        matrix: csr_matrix,
        common: Numbers,
        rows: Flags,
        models: list[int],
        keep: Flags,
        importance: Scores,
    ) -> tuple[Scores, Scores | float]:
        """Return the weights of the `common` columns, and the intercept of each model."""
        if len(models) == 1:
            return (_bayes if self._recipe == Recipe.BAYES else _svm)(matrix, keep, importance)
        is_shared = self._columns[common] >> SLOT_BITS > len(self._codes)
        emphasis = np.where(is_shared, _SHARED_EMPHASIS, 1)
        languages = csr_matrix(self._models[rows, None] == models)
        wide = hstack([matrix.multiply(emphasis), languages], format="csr")
        weights, intercept = _svm(wide, keep, importance, _JOINT_COST)
        return weights[: len(common)] * emphasis, intercept + weights[len(common) :]

    def score(self, fitted: Filter) -> Scores:
        """Return, for every text, its score by a filter that `fit` gave."""
        weights = np.zeros(len(self._columns))
        weights[np.searchsorted(self._columns, fitted.columns)] = fitted.weights
        return np.asarray(self._matrix @ weights + fitted.intercepts[self._models])


def train(recipe: Recipe, examples: pl.DataFrame) -> Filter:
    """Fit a filter to examples with `text`, `keep` and, optionally, `importance` and `lang`."""
    importance = examples.get_column("importance", default=pl.ones(len(examples), eager=True))
    trainer = Trainer(recipe, examples["text"], tags=examples.get_column("lang", default=None))
    return trainer.fit(examples["keep"].to_numpy(), importance.to_numpy())


def _svm(
    matrix: csr_matrix, keep: Flags, importance: Scores, cost: float = SVM_COST
) -> tuple[Scores, float]:
    """Both classes count equally, however many examples each has."""
    svm = LinearSVC(C=cost, class_weight="balanced", dual=True, tol=1e-2, random_state=0)
    svm.fit(matrix, keep, sample_weight=importance)
    return svm.coef_[0], svm.intercept_[0]


def _bayes(matrix: csr_matrix, keep: Flags, importance: Scores) -> tuple[Scores, float]:
    """The score is the log of the odds, which is linear in the words."""
    bayes = MultinomialNB().fit(matrix, keep, sample_weight=importance)
    return np.diff(bayes.feature_log_prob_, axis=0)[0], np.diff(bayes.class_log_prior_)[0]
