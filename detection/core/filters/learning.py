"""Retraining a filter on a team's labels, with the cascade of Thapen et al. (2016)."""

import numpy as np
import polars as pl

from detection.core.filters import labelling
from detection.core.filters.features import Recipe
from detection.core.filters.labelling import Marks, Trial
from detection.core.filters.linear import Filter, Flags, Scores, keeps
from detection.core.filters.training import Trainer
from detection.core.text.tokens import tokenise

# Beside a shipped example's 1: a team's own posts are what the filter will meet.
LABEL_IMPORTANCE = 4.0
CASCADE_IMPORTANCE = 0.5
CASCADE_SHARE = 0.1
FOLDS = 5


class Learner:
    """Learns from shipped examples (`text`, `keep`, `importance`) and from a team's `posts`.

    Those have `text`, `is_private` (see `Trainer`) and `keep`, which is null if unlabelled.
    """

    def __init__(self, recipe: Recipe, shipped: pl.DataFrame, posts: pl.DataFrame) -> None:
        rows = pl.concat([shipped.with_columns(is_private=False), posts], how="diagonal")
        tags = rows.get_column("lang", default=None)
        self._trainer = Trainer(recipe, rows["text"], rows["is_private"].to_numpy(), tags)
        self._keep = rows["keep"].fill_null(False).to_numpy()
        self._shipped = len(shipped)
        self._importance = shipped["importance"].to_numpy()
        self._is_unlabelled = posts["keep"].is_null().to_numpy()

    def fit(self, is_taught: Flags, is_unlabelled: Flags | None = None) -> Filter:
        """Fit to the posts that are taught, add the most confident of the unlabelled, and refit.

        The cascade takes the tenth that score highest and the tenth that score lowest, but none
        that is on the wrong side of the boundary.
        """
        importance: Scores = np.concatenate([self._importance, is_taught * LABEL_IMPORTANCE])
        first = self._trainer.fit(self._keep, importance)
        pool = self._shipped + np.flatnonzero(
            self._is_unlabelled if is_unlabelled is None else is_unlabelled
        )
        if not len(pool):
            return first
        scores = self._trainer.score(first)[pool]
        low, high = np.quantile(scores, [CASCADE_SHARE, 1 - CASCADE_SHARE])
        is_confident = (scores < min(low, 0)) | (scores > max(high, 0))
        keep = self._keep.copy()
        keep[pool] = keeps(scores)
        importance[pool[is_confident]] = CASCADE_IMPORTANCE
        return self._trainer.fit(keep, importance)

    def verdicts(self, fitted: Filter) -> Flags:
        return keeps(self._trainer.score(fitted)[self._shipped :])


def retrain(
    current: Filter, shipped: pl.DataFrame, posts: pl.DataFrame, is_new: Flags
) -> tuple[Filter, Trial]:
    """Return a filter that has learned every label, and its trial on those new to `current`.

    Each new label is judged by a filter trained without it and without its fifth of the others.
    """
    learner = Learner(current.recipe, shipped, posts)
    is_labelled = posts["keep"].is_not_null().to_numpy()
    folds = np.where(is_new, is_new.cumsum() % FOLDS, -1)
    held_out = np.zeros(len(posts), bool)
    for fold in np.unique(folds[is_new]):
        is_held = folds == fold
        held_out[is_held] = learner.verdicts(learner.fit(is_labelled & ~is_held))[is_held]
    tested = posts.filter(is_new)
    truth, new = tested["keep"].to_numpy(), held_out[is_new]
    old = keeps(current.score(tokenise(tested["text"]), tested.get_column("lang", default=None)))
    trial = Trial(Marks.of(new, truth), Marks.of(old, truth), int((new != old).sum()))
    return learner.fit(is_labelled), trial


def rehearse(
    start: Filter, shipped: pl.DataFrame, examples: pl.DataFrame, labels: int
) -> tuple[Marks, Marks]:
    """Play a team that labels what it is offered, and adopts a new filter after every round.

    The examples stand for its posts, and their `keep` for its answers. Return the marks of the
    first filter and of the last, on the texts that were never offered.
    """
    learner = Learner(start.recipe, shipped, examples.with_columns(is_private=True))
    tokens, digests = tokenise(examples["text"]), labelling.digests(examples["text"]).to_numpy()
    is_taught, is_left = np.zeros(len(examples), bool), np.ones(len(examples), bool)
    latest = start
    for done in range(0, labels, labelling.ROUND):
        left = np.flatnonzero(is_left)
        count = min(labelling.ROUND, labels - done)
        offered = labelling.most_informative(latest.score(tokens)[left], digests[left], done, count)
        is_taught[left[offered]] = True
        is_left = ~np.isin(digests, digests[is_taught])
        latest = learner.fit(is_taught, is_left)
    truth = examples["keep"].to_numpy()[is_left]
    before, after = (Marks.of(keeps(f.score(tokens))[is_left], truth) for f in (start, latest))
    return before, after
