"""Storing one delivery's posts, edits and deletes. Callers hold `Lock.POSTS`."""

from datetime import UTC, datetime, timedelta

import polars as pl

from detection.models import Day, Post
from detection.models.day import local_day, span
from detection.models.post import FOLLOWED
from detection.models.source import Recheck, Source
from detection.pipelines.live import resyncs
from detection.pipelines.live.inbox import Received
from detection.pipelines.live.tally import Tally
from detection.pipelines.posts import removal
from detection.pipelines.posts.ingest import ImportReport, ingest
from detection.sources.posts.batch import SCHEMA

# A post's own time is its author's to choose. One much older than the network says is not counted.
MAX_AGE = timedelta(days=1)
FIRST_RECHECK = timedelta(minutes=15)


def store_delivery(source: Source, received: Received, tally: Tally) -> None:
    today = local_day(received.at)
    tally.add("deleted", today, resyncs.void(source, received))
    if received.covered:
        Day.objects.filter(day__range=received.covered, is_stale=False).update(is_stale=True)
    if received.posts is not None and source.kind == Source.Kind.API:
        _ingest(source, received.posts, tally)
    elif received.posts is not None:
        _store(source, received.posts, tally, received.at)
    if received.deleted or received.deleted_authors:
        tally.add(
            "deleted", today, len(removal.withdraw(received.deleted, received.deleted_authors))
        )


def _ingest(source: Source, posts: pl.DataFrame, tally: Tally) -> ImportReport:
    if posts.is_empty():
        return ImportReport()
    batch = posts.select("id", *SCHEMA)
    return ingest(iter([batch]), source_id=source.id, on_stored=tally.count_stored)


def sift(tally: Tally, fate: str, before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
    """Return the posts that are left, and count the others under this fate."""
    dropped = before.join(after, on="position", how="anti")
    tally.count(fate, dropped.filter(~pl.col("is_replay"))["seen_at"])
    return after


def _store(source: Source, posts: pl.DataFrame, tally: Tally, now: datetime) -> None:
    created_at = pl.col("created_at")
    first_day = local_day(source.started_at or now)
    is_timely = (created_at >= pl.col("seen_at") - MAX_AGE) & (
        created_at >= span(first_day, first_day)[0].astimezone(UTC)
    )
    posts, edited = _unseen(posts)
    is_survivor = resyncs.is_survivor(source)
    survivors, posts = posts.filter(is_survivor), posts.filter(~is_survivor)
    posts = sift(tally, "backdated", posts, posts.filter(is_timely))
    posts = pl.concat(
        [sift(tally, "out_of_scope", posts, posts.filter("in_scope")), edited, survivors]
    )
    if _ingest(source, posts, tally).stored and "local_id" in posts.columns:
        _plan_rechecks(source, posts, now)


def _unseen(posts: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the new posts, and the edited ones, which stay whatever the scope is now.

    A network's id names one post. If it comes with other words, they replace the stored ones.
    """
    posts = posts.unique("external_id", keep="last", maintain_order=True)
    stored = _held(posts)
    removal.remove(stored.join(posts, on=["external_id", "text"], how="anti"))
    posts = posts.join(stored, on=["external_id", "text"], how="anti", maintain_order="left")
    edited = posts.join(stored, on=["external_id", "created_at"], how="semi")
    return posts.join(edited, on="external_id", how="anti", maintain_order="left"), edited


def _held(posts: pl.DataFrame) -> pl.DataFrame:
    ids = posts["external_id"].to_list()
    return removal.found(Post.objects.filter(FOLLOWED, external_id__in=ids))


def _plan_rechecks(source: Source, posts: pl.DataFrame, now: datetime) -> None:
    stored = posts.join(_held(posts), on="external_id", how="semi")
    rows = stored.select("external_id", "created_at", "local_id").iter_rows(named=True)
    Recheck.objects.bulk_create(
        (Recheck(**row, instance=source.url, due_at=now + FIRST_RECHECK) for row in rows),
        ignore_conflicts=True,
    )
