"""Offering posts to annotators, and making the counts follow what they say."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime

import polars as pl
from django.db import OperationalError, transaction

from detection.core.filters import labelling, linear
from detection.core.text.tokens import tokenise
from detection.models import Classifier, KeywordGroup, Match, Post
from detection.models.correction import Correction
from detection.models.day import local_day
from detection.pipelines.alarms import counts
from detection.pipelines.db import bulk
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.filters import classifiers
from detection.pipelines.filters.shipped_filters import EVENT
from detection.pipelines.keywords import matches
from detection.pipelines.posts import recent_posts
from detection.pipelines.review.triage import StaleEditError
from detection.pipelines.topics import updating

_POOL = 3_000
# For each filter, the version and the sample's figures at the last call. It holds no text.
_last_scored: dict[str, tuple[int, pl.DataFrame]] = {}


def scored_sample(version: Classifier) -> pl.DataFrame:
    """Return `created_at`, `id`, `text`, `digest` and `score` of recent posts that it judges.

    An annotator asks again after every answer, so only posts new to the sample are scored.
    """
    posts = recent_posts.judged_by(version.name, _POOL)
    version_id, known = _last_scored.get(version.name, (None, None))
    if known is None or version_id != version.id:
        known = _scored(version, posts)
    elif len(new := posts.join(known, on="id", how="anti")):
        known = pl.concat([known, _scored(version, new)])
    sample = posts.join(known, on="id", maintain_order="left")
    _last_scored[version.name] = version.id, sample.select(known.columns)
    return sample


def _scored(version: Classifier, posts: pl.DataFrame) -> pl.DataFrame:
    scores = version.as_filter().score(tokenise(posts["text"]), posts["lang"])
    return posts.select("id", labelling.digests(posts["text"]), score=pl.Series(scores))


def next_post(sample: pl.DataFrame, labels: pl.DataFrame, skipped: Collection[int]) -> pl.DataFrame:
    """Return the one post of the sample that would teach most, or none if none is left."""
    seen = pl.concat([labels["digest"], pl.Series(list(skipped), dtype=pl.Int64)])
    left = sample.filter(~pl.col("digest").is_in(seen.implode()))
    scores, digests = left["score"].to_numpy(), left["digest"].to_numpy()
    return left[labelling.most_informative(scores, digests, len(labels), 1), :]


def refuse_if_answered(filter_name: str, post: Post, keep: bool | None, *, user_id: int) -> None:
    """Raise `StaleEditError` if this would replace a different answer of someone else's."""
    standing = Correction.objects.filter(
        filter_name=filter_name, created_at=post.created_at, post_id=post.id, keep__isnull=False
    )
    if standing.exclude(user=user_id).exclude(keep=keep).exists():
        raise StaleEditError


def correct(
    filter_name: str, post: Post, keep: bool | None, *, user_id: int, now: datetime
) -> bool:
    """Record whether the post counts, or with None leave that to the filter again.

    Return whether the counts follow already. While an import or a detection holds them, the
    correction waits for the next call of this or of `apply_waiting`.
    """
    Correction.objects.update_or_create(
        filter_name=filter_name,
        created_at=post.created_at,
        post_id=post.id,
        defaults={"keep": keep, "user_id": user_id, "corrected_at": now, "is_applied": False},
    )
    with suppress(OperationalError), transaction.atomic():
        bulk.execute("SET LOCAL lock_timeout = '500ms'")
        apply_waiting()
        return True
    return False


def apply_waiting() -> None:
    """Make matches, daily counts and topics follow the corrections that they do not yet."""
    waiting = Correction.objects.filter(is_applied=False)
    for key, name in waiting.values_list("id", "filter_name"):
        with locked(Lock.TOPICS if name == EVENT else Lock.POSTS):
            for correction in waiting.filter(id=key).select_for_update():
                _apply(correction)
                correction.is_applied = True
                correction.save()


def _apply(correction: Correction) -> None:
    name, keep = correction.filter_name, correction.keep
    post = Post.objects.filter(created_at=correction.created_at, id=correction.post_id).first()
    if post is None:
        return
    if name == EVENT:
        updating.correct_post(post.created_at, post.id)
        return
    if keep is None:
        tokens, tags = tokenise(pl.Series([post.text])), pl.Series([post.lang], dtype=pl.String)
        score = classifiers.in_use(name).as_filter().score(tokens, tags)
        keep = bool(linear.keeps(score)[0])
    misjudged = Match.objects.filter(
        group__in=list(KeywordGroup.with_copies.filtered_by(name).values_list("id", flat=True)),
        area__in=matches.key_ranges()["areas"],
        created_at=post.created_at,
        post_id=post.id,
        kept=not keep,
    )
    if misjudged.update(kept=keep):
        counts.recount_day(local_day(post.created_at))
