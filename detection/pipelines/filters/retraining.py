"""Training a new version of a filter, adopting it, and rolling it back."""

from dataclasses import asdict
from datetime import datetime

import polars as pl

from detection.core.errors import UserError
from detection.core.filters import labelling
from detection.core.filters.features import Recipe
from detection.core.method import Method
from detection.models import Classifier, KeywordGroup
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.filters import classifiers, corrections, shipped_filters
from detection.pipelines.keywords import matches
from detection.pipelines.posts import recent_posts

# Unlabelled posts that the cascade chooses from.
_CASCADE_POSTS = 5_000


def are_new(labels: pl.DataFrame, version: Classifier) -> pl.Series:
    """Return, for each of `corrections.labels`, whether the version has yet to learn it."""
    return ~labelling.lessons(labels).is_in(pl.Series(version.lessons, dtype=pl.Int64).implode())


def retrain(name: str, method: Method, *, user_id: int | None, now: datetime) -> Classifier:
    """Store a version that has learned every label, with its trial. It is not put in use."""
    # Imported here because it takes a second, and applying a filter does not need it.
    from detection.core.filters import learning

    current = classifiers.in_use(name, method)
    labels = corrections.labels(name)
    is_new = are_new(labels, current)
    if not is_new.any():
        raise UserError(f"the {name} filter has no new labels: correct posts, or give examples")
    pool = recent_posts.judged_by(name, _CASCADE_POSTS)
    pool = pool.select("text", "lang", labelling.digests(pool["text"]), is_private=True)
    posts = pl.concat([labels.with_columns(is_new=is_new), pool], how="diagonal")
    posts = posts.unique("digest", keep="first", maintain_order=True)
    trained, trial = learning.retrain(
        current.as_filter(),
        shipped_filters.examples(name, classifiers.recipe_of(name, method)),
        posts,
        posts["is_new"].fill_null(False).to_numpy(),
    )
    return Classifier.objects.create(
        name=name,
        recipe=current.recipe,
        weights=trained.to_bytes(),
        lessons=labelling.lessons(labels).to_list(),
        trained_at=now,
        trained_by_id=user_id,
        rival=current,
        trial=asdict(trial),
    )


def adopt(version_id: int, *, user_id: int | None, now: datetime) -> None:
    """Put a version in use, and judge the stored matches again. Corrections still stand."""
    with locked(Lock.POSTS):
        version = Classifier.objects.get(id=version_id)
        if not version.is_in_use:
            version.replaced = Classifier.objects.get(
                name=version.name, recipe=version.recipe, is_in_use=True
            )
            _switch_to(version, user_id, now)


def roll_back(version_id: int, *, user_id: int | None, now: datetime) -> Classifier:
    """Put back what this version replaced, and return that."""
    with locked(Lock.POSTS):
        version = Classifier.objects.get(id=version_id)
        if not version.is_in_use:
            raise UserError(f"version {version.id} of the {version.name} filter is not in use")
        if version.replaced is None:
            raise UserError(f"the {version.name} filter has no earlier version to go back to")
        _switch_to(version.replaced, user_id, now)
    return version.replaced


def renew_shipped(*, now: datetime) -> None:
    """Replace each untaught filter in use that is not the one now shipped. A taught one stays."""
    untaught = Classifier.objects.filter(
        name__in=shipped_filters.RECIPES, is_in_use=True, trained_at=None
    )
    for old in untaught:
        weights = shipped_filters.weights(old.name, Recipe(old.recipe))
        if weights != bytes(old.weights):
            with locked(Lock.POSTS):
                if untaught.filter(id=old.id).exists():
                    _switch_to(
                        Classifier(name=old.name, recipe=old.recipe, weights=weights), None, now
                    )


def _switch_to(version: Classifier, user_id: int | None, now: datetime) -> None:
    classifiers.put_in_use(version, user_id, now)
    if groups := list(KeywordGroup.objects.filtered_by(version.name).select_related("event_type")):
        matches.rematch(groups)
