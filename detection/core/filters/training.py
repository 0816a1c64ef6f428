"""Fitting filters: a linear SVM (Thapen et al. 2016) or Naive Bayes (Alsaedi et al. 2016)."""

import numpy as np
import polars as pl
from scipy.sparse import csr_matrix
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from detection.core.filters.features import Recipe, Texts
from detection.core.filters.linear import Filter, Flags, Scores, columns
from detection.core.text.languages import Language
from detection.core.text.tokens import tokenise

SVM_COST = 0.5
# Clustering sheds the chatter that gets through, but cannot regain a dropped post. With this added
# to English scores, the event filter keeps 95% of the shipped events in cross-validation.
EVENT_LEAN = 0.25
_LEAST_WEIGHT = 0.002


class Trainer:
    """Fits any number of filters to one set of texts, whose features it works out once.

    A feature that only one text has is left out if that text `is_private`, so that the weights
    hold nothing peculiar to one person's post.
    """

    def __init__(self, recipe: Recipe, texts: pl.Series, is_private: Flags | bool = False) -> None:
        parsed = Texts(tokenise(texts))
        blocks = parsed.blocks(recipe)
        rows = np.concatenate([block.rows for block in blocks])
        wide = columns(np.concatenate([block.slots for block in blocks]), parsed.languages[rows])
        self._columns, narrow = np.unique(wide, return_inverse=True)
        values = np.concatenate([block.scales[block.rows] for block in blocks])
        self._matrix = csr_matrix((values, (rows, narrow)), (len(texts), len(self._columns)))
        self._recipe, self._languages = recipe, parsed.languages
        self._support = np.where(np.broadcast_to(is_private, len(texts)), 1, 2)

    def fit(self, keep: Flags, importance: Scores) -> Filter:
        """Learn from the texts whose `importance` is above 0, each language by itself."""
        weights, intercepts = np.zeros(len(self._columns)), np.ones(len(Language))
        for language in Language:
            rows = (importance > 0) & (self._languages == language)
            matrix = self._matrix[rows]
            shared = np.flatnonzero(self._support[rows] @ matrix.sign() >= 2)
            if len(set(keep[rows])) == 2 and len(shared):
                learn = _bayes if self._recipe == Recipe.BAYES else _svm
                weights[shared], intercepts[language] = learn(
                    matrix[:, shared], keep[rows], importance[rows]
                )
        if self._recipe == Recipe.EVENT:
            intercepts[Language.ENGLISH] += EVENT_LEAN
        used = abs(weights) >= _LEAST_WEIGHT
        return Filter(
            self._recipe, self._columns[used], weights[used].astype(np.float16), intercepts.round(4)
        )

    def score(self, fitted: Filter) -> Scores:
        """Return, for every text, its score by a filter that `fit` gave."""
        weights = np.zeros(len(self._columns))
        weights[np.searchsorted(self._columns, fitted.columns)] = fitted.weights
        return np.asarray(self._matrix @ weights + fitted.intercepts[self._languages])


def train(recipe: Recipe, examples: pl.DataFrame) -> Filter:
    """Fit a filter to examples with `text`, `keep` and, if they differ in it, `importance`."""
    importance = examples.get_column("importance", default=pl.ones(len(examples), eager=True))
    return Trainer(recipe, examples["text"]).fit(examples["keep"].to_numpy(), importance.to_numpy())


def _svm(matrix: csr_matrix, keep: Flags, importance: Scores) -> tuple[Scores, float]:
    """Both classes count equally, however many examples each has."""
    svm = LinearSVC(C=SVM_COST, class_weight="balanced", dual=True, tol=1e-2, random_state=0)
    svm.fit(matrix, keep, sample_weight=importance)
    return svm.coef_[0], svm.intercept_[0]


def _bayes(matrix: csr_matrix, keep: Flags, importance: Scores) -> tuple[Scores, float]:
    """The score is the log of the odds, which is linear in the words."""
    bayes = MultinomialNB().fit(matrix, keep, sample_weight=importance)
    return np.diff(bayes.feature_log_prob_, axis=0)[0], np.diff(bayes.class_log_prior_)[0]
