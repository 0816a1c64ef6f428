"""Taking what a source delivers: posts, deletes, cursor and coverage, all or none.

While other work holds `Lock.POSTS`, a delivery goes to the inbox, and its collector goes on.
"""

from contextlib import nullcontext
from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, timedelta

import polars as pl
from django.db import transaction
from django.db.models import Count, Max

from detection.core.errors import UserError
from detection.models.day import local_day
from detection.models.source import Source
from detection.pipelines.db.locks import Lock, locked, take_if_free
from detection.pipelines.live import inbox
from detection.pipelines.live.inbox import Received
from detection.pipelines.live.scope import Scope, load_scope
from detection.pipelines.live.storing import sift, store_delivery
from detection.pipelines.live.tally import Tally
from detection.pipelines.posts import barring
from detection.pipelines.posts.ingest import ImportReport, foresee
from detection.sources.live.delivery import Delivery, Missed
from detection.sources.posts.batch import SCHEMA
from detection.sources.tables import bad_rows

# A post's own time is its author's to choose. One later than the network saw it is moved back.
MAX_AHEAD = timedelta(minutes=5)


class CapReachedError(UserError):
    pass


class SupersededError(Exception):
    """The source was changed, or another process has moved its cursor."""


@dataclass
class Receipt(ImportReport):
    out_of_scope: int = 0


def receive(source: Source, delivery: Delivery, scope: Scope, *, now: datetime) -> None:
    """Take a network's delivery, and move the source's cursor and coverage past it."""
    tally = Tally()
    received = _received(delivery, tally, now)
    while source.waiting.exists() and _store_oldest(source, scope):
        pass
    with transaction.atomic():
        same = Source.objects.filter(configured_at=source.configured_at, cursor=source.cursor)
        if not same.select_for_update(no_key=True).filter(id=source.id):
            raise SupersededError
        received = replace(received, covered=_advance(source, delivery))
        if not source.waiting.exists() and take_if_free(Lock.POSTS):
            store_delivery(source, received, scope, tally)
        else:
            inbox.put(source, received)
        tally.add("billed", now.astimezone(UTC).date(), delivery.billed)
        tally.save(source)


def receive_batch(source: Source, posts: pl.DataFrame, *, now: datetime) -> Receipt:
    """Put a batch from the API in the inbox, and report as storing it now would.

    Placing and matching cost much the same for a hundred posts as for thousands, so the next run
    does them for all the batches at once.
    """
    tally, good = Tally(), posts.filter(pl.col("problem").is_null())
    wanted = load_scope(source)(good)
    tally.add("rejected", local_day(now), len(posts) - len(good))
    if len(wanted) < len(good):
        tally.count("out_of_scope", good.join(wanted, on="row", how="anti")["created_at"])
    allowed = barring.without_names(wanted.select(SCHEMA.keys()))
    with transaction.atomic():
        note_heard(source, now)  # This locks the source's row, so its senders take turns.
        refuse_if_full(source)
        report, due = foresee(allowed, inbox.holds(allowed["id"]))
        if len(due):
            inbox.put(source, Received(now, due))
        tally.save(source)
    report.erased += len(wanted) - len(allowed)
    return Receipt(**asdict(report), out_of_scope=len(good) - len(wanted))


def store_waiting(*, waits: bool = True) -> None:
    """Store what is in the inbox. Unless it `waits`, it stops if other work holds the posts."""
    # No more than are there now, so that this ends though senders never stop.
    for source in Source.objects.annotate(deliveries=Count("waiting")).filter(deliveries__gt=0):
        scope = load_scope(source)
        for _ in range(source.deliveries):
            with locked(Lock.POSTS) if waits else nullcontext():
                if not _store_oldest(source, scope):
                    break


@transaction.atomic
def _store_oldest(source: Source, scope: Scope) -> bool:
    """Store the source's oldest waiting delivery. Return whether it had one, and the lock."""
    if source.kind != Source.Kind.API:  # Storing can change a collector's cursor.
        source = Source.objects.select_for_update(no_key=True).get(id=source.id)
    if received := take_if_free(Lock.POSTS) and inbox.take(source):
        store_delivery(source, received, scope, tally := Tally())
        tally.save(source)
    return bool(received)


def _received(delivery: Delivery, tally: Tally, now: datetime) -> Received:
    posts = delivery.posts
    if posts is not None:
        created_at, seen_at = pl.col("created_at"), pl.col("seen_at")
        posts = posts.with_row_index("position").with_columns(
            created_at=pl.when(created_at > seen_at + MAX_AHEAD)
            .then(seen_at.dt.truncate("1s"))
            .otherwise(created_at),
        )
        good = posts.filter(pl.col("problem").is_null(), pl.col("external_id").is_not_null())
        good = sift(tally, "rejected", posts, good).drop(bad_rows.MARKS, strict=False)
        posts = barring.without_names(good)
    return Received(
        now,
        posts,
        barring.shown_ids(delivery.deleted).to_list(),
        barring.digests(delivery.deleted_authors).to_list(),
        barring.digests(delivery.voided_authors).to_list(),
    )


def refuse_if_full(source: Source) -> None:
    if source.disk_used_mb() >= source.disk_cap_mb:
        raise CapReachedError(
            f"its disk cap of {source.disk_cap_mb:,} MB is reached; raise it, or purge old posts"
        )


def note_heard(source: Source, now: datetime) -> None:
    Source.objects.filter(id=source.id).update(heard_at=now, error="", is_capped=False)


def note_failure(source: Source, cause: str, *, is_capped: bool = False) -> None:
    Source.objects.filter(id=source.id).update(error=cause, is_capped=is_capped)


def _advance(source: Source, delivery: Delivery) -> tuple[date, date] | None:
    """Return the first and last day whose coverage that changes."""
    source.cursor = source.cursor | delivery.cursor
    source.started_at = source.started_at or delivery.first_time
    before = source.complete_to or source.started_at
    source.complete_to = delivery.complete_to or before
    source.save(update_fields=["cursor", "started_at", "complete_to"])
    if delivery.missed:
        _record_gap(source, delivery.missed)
    if before and source.complete_to and (before != source.complete_to or delivery.missed):
        return local_day(before), local_day(source.complete_to)
    return None


def _record_gap(source: Source, missed: Missed) -> None:
    """Several timelines can miss the same stretch; gaps never overlap."""
    start = max(missed.start, source.gaps.aggregate(end=Max("stop", default=missed.start))["end"])
    if start < missed.stop:
        source.gaps.create(start=start, stop=missed.stop, reason=missed.reason)
