"""What the page of one filter shows."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import polars as pl
from django.utils.translation import gettext as _

from detection.core.filters import labelling, linear
from detection.core.filters.labelling import Trial
from detection.models import Classifier, KeywordGroup, Post
from detection.models.correction import Correction
from detection.pipelines.filters import classifiers, corrections, questions, retraining
from detection.pipelines.filters.shipped_filters import EVENT, ILLNESS
from eventsite.events.thresholds import current_method
from eventsite.models.job import Job

_JOBS = (Job.Kind.RETRAIN_FILTER, Job.Kind.ADOPT_FILTER, Job.Kind.ROLL_BACK_FILTER)
_LISTED = 8


@dataclass(frozen=True)
class Answer:
    post: Post
    keep: bool | None  # None if the post was skipped.
    is_last: bool


def titles() -> dict[str, str]:
    """Return the title of each filter that has posts to judge."""
    shipped = {ILLNESS: _("Illness"), EVENT: _("Topics")}
    return {
        name: shipped.get(name) or name.removeprefix(classifiers.OWN)
        for name in classifiers.names()
        if name == EVENT or KeywordGroup.objects.filtered_by(name).exists()
    }


def context(name: str, skipped: Collection[int]) -> dict[str, Any]:
    current = classifiers.in_use(name, current_method())
    labels = corrections.labels(name)
    sample = questions.scored_sample(current)
    dropped = sample.filter(~linear.keeps(sample["score"].to_numpy()))
    unchecked = dropped.filter(~pl.col("digest").is_in(labels["digest"].implode()))
    versions = _versions(current)
    return {
        "name": name,
        "post": next(questions.next_post(sample, labels, skipped).iter_rows(named=True), None),
        "label_count": len(labels),
        "new_count": retraining.are_new(labels, current).sum(),
        "round": labelling.ROUND,
        "sampled": len(sample),
        "dropped_count": len(dropped),
        "dropped": unchecked.unique("digest").sort("created_at", "id")[::-1][:_LISTED].to_dicts(),
        "current": current,
        "versions": versions,
        "candidate": versions[0] if _awaits_adoption(versions[0]["row"], current) else None,
        "job": latest_job(name),
    }


def latest_job(name: str) -> Job | None:
    return Job.objects.filter(kind__in=_JOBS, subject=name).order_by("id").last()


def _awaits_adoption(version: Classifier, current: Classifier) -> bool:
    return version.rival_id == current.id and version.adopted_at is None


def _versions(current: Classifier) -> list[dict[str, Any]]:
    rows = (
        Classifier.objects.filter(name=current.name, recipe=current.recipe)
        .select_related("adopted_by")
        .defer("weights")
        .order_by("-id")
    )
    return [{"row": row, "trial": row.trial and Trial.from_json(row.trial)} for row in rows]


def answers(
    name: str, user_id: int, last: tuple[datetime, int] | None, *, was_skip: bool
) -> list[Answer]:
    """Return this person's latest corrections. `last` is the key of the post they last acted on."""
    own = Correction.objects.filter(filter_name=name, user=user_id, keep__isnull=False)
    said: dict[tuple[datetime, int], bool | None] = {last: None} if last and was_skip else {}
    for each in own.order_by("-corrected_at")[:_LISTED]:
        said.setdefault((each.created_at, each.post_id), each.keep)
    posts = Post.objects.by_key(said)
    return [Answer(posts[key], keep, key == last) for key, keep in said.items() if key in posts]
