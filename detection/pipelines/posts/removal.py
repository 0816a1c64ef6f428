"""Removing posts, and keeping them out. Callers hold `Lock.POSTS`.

A post and its matches go at once. Its key waits in `RemovedPost` until the topics, summaries and
filters that drew on it have been cleared, since those have locks of their own.
"""

from collections.abc import Sequence

import polars as pl
from django.db.models import Q

from detection.core import identity
from detection.models import Day, Installation, Post
from detection.models.day import local_days
from detection.models.erasure import Erasure, RemovedPost
from detection.models.post import FOLLOWED, PostQuerySet
from detection.models.source import Recheck
from detection.pipelines.db import bulk
from detection.pipelines.keywords import matches
from detection.pipelines.posts import post_store

_FOUND = {
    name: post_store.SCHEMA[name] for name in ("created_at", "id", "external_id", "author", "text")
}
_KEYS = "unnest(%(times)s::timestamptz[], %(ids)s::bigint[])"


def hashing_key() -> bytes:
    return bytes(Installation.load().author_key)


def shown_ids(external_ids: Sequence[str] | pl.Series) -> pl.Series:
    return identity.shown_ids(pl.Series(external_ids, dtype=pl.String), hashing_key())


def digests(texts: Sequence[str] | pl.Series) -> pl.Series:
    return identity.keyed_hash(pl.Series(texts, dtype=pl.String), hashing_key())


def found(posts: PostQuerySet) -> pl.DataFrame:
    """Return what `erase` and `remove` need to know of these posts."""
    return pl.DataFrame(list(posts.values_list(*_FOUND)), _FOUND, orient="row")


def withdraw(external_ids: Sequence[str], authors: Sequence[str] = ()) -> pl.DataFrame:
    """Erase and return the posts that a network says are gone, by their ids or their authors."""
    wanted = Q(external_id__in=shown_ids(external_ids).to_list())
    wanted |= Q(author__in=digests(authors).to_list())
    posts = found(Post.objects.filter(FOLLOWED, wanted))
    erase(posts)
    return posts


def erase(posts: pl.DataFrame) -> None:
    """Remove the posts, and refuse them from now on, in any wording if their ids allow."""
    bar(Erasure.Kind.POST, posts["id"])
    bar_ids(posts["external_id"])
    remove(posts)


def bar_ids(shown: pl.Series) -> None:
    bar(Erasure.Kind.NAME, digests([name for name in shown if identity.is_unique(name)]))


def bar(kind: Erasure.Kind, hashes: pl.Series) -> None:
    rows = [Erasure(kind=kind, digest=digest) for digest in hashes]
    Erasure.objects.bulk_create(rows, ignore_conflicts=True, batch_size=10_000)


def remove(posts: pl.DataFrame) -> None:
    if posts.is_empty():
        return
    keys = {"times": posts["created_at"].to_list(), "ids": posts["id"].to_list()}
    bulk.execute(
        f"""
        DELETE FROM detection_match
        WHERE group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
            AND created_at = ANY(%(times)s::timestamptz[])
            AND (created_at, post_id) IN (SELECT * FROM {_KEYS})
        """,
        keys | matches.key_ranges(),
    )
    bulk.execute(
        f"DELETE FROM detection_post WHERE (created_at, id) IN (SELECT * FROM {_KEYS})", keys
    )
    Recheck.objects.filter(external_id__in=posts["external_id"].to_list()).delete()
    bulk.write(RemovedPost, posts.select("created_at", post_id="id"))
    Day.objects.mark_changed(local_days(posts["created_at"]).unique())


def without_erased(posts: pl.DataFrame, key: bytes) -> pl.DataFrame:
    """Return the identified posts that were never erased, nor their authors."""
    for kind, column in (
        (Erasure.Kind.AUTHOR, "author"),
        (Erasure.Kind.POST, "id"),
        (Erasure.Kind.NAME, "external_id"),
    ):
        if not Erasure.objects.filter(kind=kind).exists():
            continue
        hashes = posts[column]
        if kind == Erasure.Kind.NAME:
            hashes = identity.keyed_hash(hashes, key)
        barred = bulk.read(
            """
            SELECT digest FROM detection_erasure
            WHERE kind = %(kind)s AND digest = ANY(%(hashes)s::bigint[])
            """,
            {"kind": kind.value, "hashes": bulk.array(hashes)},
            {"digest": pl.Int64},
        )
        posts = posts.filter(~hashes.is_in(barred["digest"].implode()).fill_null(False))
    return posts
