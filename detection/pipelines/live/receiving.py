"""Storing what a source delivers: posts, deletes, cursor and coverage, all or none."""

from datetime import UTC, datetime, timedelta

import polars as pl
from django.db.models import Max

from detection.core.errors import UserError
from detection.models import Day, Post
from detection.models.day import local_day, span
from detection.models.post import FOLLOWED
from detection.models.source import Recheck, Source
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.live import resyncs
from detection.pipelines.live.scope import Scope, load_scope
from detection.pipelines.live.tally import Tally
from detection.pipelines.posts import barring, removal
from detection.pipelines.posts.ingest import ImportReport, ingest
from detection.sources.live.delivery import Delivery, Missed
from detection.sources.posts.batch import SCHEMA

# A post's own time is its author's to choose. These bound it by the time that the network saw it.
MAX_AGE = timedelta(days=1)
MAX_AHEAD = timedelta(minutes=5)
FIRST_RECHECK = timedelta(minutes=15)


class CapReachedError(UserError):
    pass


class SupersededError(Exception):
    """The source was changed, or another process has moved its cursor."""


def receive(source: Source, delivery: Delivery, scope: Scope, *, now: datetime) -> None:
    """Store a network's delivery, and move the source's cursor and coverage past it."""
    tally = Tally()
    with locked(Lock.POSTS):
        same = Source.objects.filter(configured_at=source.configured_at, cursor=source.cursor)
        if not same.select_for_update().filter(id=source.id):
            raise SupersededError
        tally.add("deleted", local_day(now), resyncs.void(source, delivery, now=now))
        _advance(source, delivery)
        if delivery.posts is not None:
            _store(source, delivery.posts, scope, tally, now)
        if delivery.deleted or delivery.deleted_authors:
            gone = removal.withdraw(delivery.deleted, delivery.deleted_authors)
            tally.add("deleted", local_day(now), len(gone))
        tally.add("billed", now.astimezone(UTC).date(), delivery.billed)
        tally.save(source)


def receive_batch(
    source: Source, posts: pl.DataFrame, *, now: datetime
) -> tuple[ImportReport, int]:
    """Store a batch from the API, as a file's would be. Return also how many were out of scope."""
    tally, good = Tally(), posts.filter(pl.col("problem").is_null())
    wanted = load_scope(source)(good)
    tally.add("rejected", local_day(now), len(posts) - len(good))
    tally.count("out_of_scope", good.join(wanted, on="row", how="anti")["created_at"])
    with locked(Lock.POSTS):
        refuse_if_full(source)
        report = _ingest(source, wanted, tally)
        tally.save(source)
        note_heard(source, now)
    return report, len(good) - len(wanted)


def refuse_if_full(source: Source) -> None:
    if source.disk_used_mb() >= source.disk_cap_mb:
        raise CapReachedError(
            f"its disk cap of {source.disk_cap_mb:,} MB is reached; raise it, or purge old posts"
        )


def note_heard(source: Source, now: datetime) -> None:
    Source.objects.filter(id=source.id).update(heard_at=now, error="", is_capped=False)


def note_failure(source: Source, cause: str, *, is_capped: bool = False) -> None:
    Source.objects.filter(id=source.id).update(error=cause, is_capped=is_capped)


def _advance(source: Source, delivery: Delivery) -> None:
    source.cursor = source.cursor | delivery.cursor
    source.started_at = source.started_at or delivery.first_time
    before = source.complete_to or source.started_at
    source.complete_to = delivery.complete_to or before
    source.save(update_fields=["cursor", "started_at", "complete_to"])
    if delivery.missed:
        _record_gap(source, delivery.missed)
    if before and source.complete_to and (before != source.complete_to or delivery.missed):
        days = Day.objects.filter(day__range=(local_day(before), local_day(source.complete_to)))
        days.filter(is_stale=False).update(is_stale=True)


def _record_gap(source: Source, missed: Missed) -> None:
    """Several timelines can miss the same stretch; gaps never overlap."""
    start = max(missed.start, source.gaps.aggregate(end=Max("stop", default=missed.start))["end"])
    if start < missed.stop:
        source.gaps.create(start=start, stop=missed.stop, reason=missed.reason)


def _store(source: Source, posts: pl.DataFrame, scope: Scope, tally: Tally, now: datetime) -> None:
    def sift(fate: str, before: pl.DataFrame, after: pl.DataFrame) -> pl.DataFrame:
        dropped = before.join(after, on="position", how="anti")
        tally.count(fate, dropped.filter(~pl.col("is_replay"))["seen_at"])
        return after

    created_at, seen_at = pl.col("created_at"), pl.col("seen_at")
    first_day = local_day(source.started_at or now)
    is_timely = (created_at >= seen_at - MAX_AGE) & (
        created_at >= span(first_day, first_day)[0].astimezone(UTC)
    )
    posts = posts.with_row_index("position").with_columns(
        external_id=barring.shown_ids(posts["external_id"]),
        created_at=pl.when(created_at > seen_at + MAX_AHEAD)
        .then(seen_at.dt.truncate("1s"))
        .otherwise(created_at),
    )
    is_good = pl.col("problem").is_null() & pl.col("external_id").is_not_null()
    posts, edited = _unseen(sift("rejected", posts, posts.filter(is_good)))
    is_survivor = resyncs.is_survivor(source)
    survivors, posts = posts.filter(is_survivor), posts.filter(~is_survivor)
    posts = sift("backdated", posts, posts.filter(is_timely))
    posts = pl.concat([sift("out_of_scope", posts, scope(posts)), edited, survivors])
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


def _ingest(source: Source, posts: pl.DataFrame, tally: Tally) -> ImportReport:
    if posts.is_empty():
        return ImportReport()
    return ingest(
        iter([posts.select(SCHEMA.keys())]), source_id=source.id, on_stored=tally.count_stored
    )


def _plan_rechecks(source: Source, posts: pl.DataFrame, now: datetime) -> None:
    stored = posts.join(_held(posts), on="external_id", how="semi")
    rows = stored.select("external_id", "created_at", "local_id").iter_rows(named=True)
    Recheck.objects.bulk_create(
        (Recheck(**row, instance=source.url, due_at=now + FIRST_RECHECK) for row in rows),
        ignore_conflicts=True,
    )
