"""Erasing posts, for a person or a network alike. Callers hold `Lock.POSTS`.

A post and its matches go at once. Its key waits in `RemovedPost` until the topics, summaries and
filters that drew on it have been cleared, since those have locks of their own.
"""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import islice

import polars as pl
from django.db.models import Q

from detection.core.filters import labelling
from detection.models import Day, Post, Variant
from detection.models.correction import Example
from detection.models.day import local_days
from detection.models.erasure import Erasure, RemovedPost
from detection.models.post import FOLLOWED, QUOTING, PostQuerySet
from detection.models.source import Recheck
from detection.pipelines.db import bulk
from detection.pipelines.keywords import matches
from detection.pipelines.posts import barring, post_store, rejected_files

_FOUND = post_store.schema_of(
    "created_at", "id", "external_id", "author", "text", "is_retweet", "lon", "lat"
)
_KEYS = "unnest(%(times)s::timestamptz[], %(ids)s::bigint[])"


def found(posts: PostQuerySet) -> pl.DataFrame:
    """Return what `erase` and `remove` need to know of these posts."""
    return pl.DataFrame(list(posts.values_list(*_FOUND)), _FOUND, orient="row")


def withdraw(external_ids: Sequence[str], authors: Sequence[int] = ()) -> pl.DataFrame:
    """Erase and return the posts that a network says are gone, by ids or authors' hashes."""
    wanted = Q(external_id__in=barring.shown_ids(external_ids).to_list())
    wanted |= Q(author__in=authors)
    return erase(found(Post.objects.filter(FOLLOWED, wanted)))


def erase(
    posts: pl.DataFrame, *, authors: Sequence[int] = (), keeps_files: bool = False
) -> pl.DataFrame:
    """Erase these posts, their copies from other exports, and retweets and quotes of them.

    All are returned, and refused from now on. So is whatever is by, or quotes, these `authors`.
    """
    if posts.is_empty() and not authors:
        return posts
    barring.bar(Erasure.Kind.AUTHOR, authors)
    if authors:
        Variant.objects.filter(author__in=authors).delete()
    gone = [_bar_and_remove(posts)]
    for suspects in _suspects(posts, is_any_time=bool(authors)):
        gone.append(_bar_and_remove(suspects.filter(barring.is_erased(suspects))))
    posts = pl.concat(gone)
    Example.objects.filter(digest__in=labelling.digests(posts["text"]).to_list()).delete()
    if not keeps_files:
        rejected_files.drop_erased(posts)
    return posts


def _bar_and_remove(posts: pl.DataFrame) -> pl.DataFrame:
    barring.bar_posts(posts)
    remove(posts)
    return posts


def _suspects(posts: pl.DataFrame, *, is_any_time: bool) -> Iterator[pl.DataFrame]:
    """Yield what may be other copies of these posts, and then what may quote them."""
    yield bulk.read(
        f"""
        SELECT DISTINCT p.{", p.".join(_FOUND)}
        FROM unnest(%(created_at)s::timestamptz[], %(author)s::bigint[], %(external_id)s::text[])
            AS gone (at, author, name)
        JOIN detection_post p ON p.created_at BETWEEN at - '1 min'::interval AND at + '1 min'
            AND (p.author IS NOT DISTINCT FROM gone.author OR p.external_id = name)
        """,
        posts.select("created_at", "author", "external_id").to_dict(as_series=False),
        _FOUND,
    )
    quoting = Post.objects.filter(QUOTING)
    if not is_any_time:
        # Another export's times may be in another zone.
        quoting = quoting.filter(created_at__gte=posts["created_at"].sort()[0] - timedelta(1))
    rows = quoting.values_list(*_FOUND).iterator()
    while some := list(islice(rows, post_store.BATCH_POSTS)):
        yield pl.DataFrame(some, _FOUND, orient="row")


def remove(posts: pl.DataFrame) -> None:
    """Remove posts without barring them, as when an edit replaces one."""
    if posts.is_empty():
        return
    keys = {"times": posts["created_at"].to_list(), "ids": posts["id"].to_list()}
    keys |= {"first": min(keys["times"]), "last": max(keys["times"])}
    between = "created_at BETWEEN %(first)s AND %(last)s"
    # Each time is looked up for every group and area, so many are better read as one range.
    when = between if len(posts) > bulk.MANY_ROWS else "created_at = ANY(%(times)s::timestamptz[])"
    bulk.execute(
        f"""
        DELETE FROM detection_match
        WHERE group_id = ANY(%(groups)s::bigint[]) AND area_id = ANY(%(areas)s::bigint[])
            AND {when} AND (created_at, post_id) IN (SELECT * FROM {_KEYS})
        """,
        keys | matches.key_ranges(),
    )
    bulk.execute(
        f"""
        DELETE FROM detection_post
        WHERE {between} AND (created_at, id) IN (SELECT * FROM {_KEYS})
        """,
        keys,
    )
    bulk.execute("DELETE FROM detection_variant WHERE stored_id = ANY(%(ids)s::bigint[])", keys)
    Recheck.objects.filter(external_id__in=posts["external_id"].to_list()).delete()
    bulk.write(RemovedPost, posts.select("created_at", post_id="id"))
    Day.objects.mark_changed(local_days(posts["created_at"]).unique())
