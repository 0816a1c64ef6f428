"""Taking what a source delivers: posts, deletes, cursor and coverage, all or none.

While other work holds `Lock.POSTS`, a delivery goes to the inbox, and its collector goes on.
"""

from dataclasses import asdict, dataclass, replace
from datetime import UTC, date, datetime, timedelta

import polars as pl
from django.db import transaction
from django.db.models import Max, QuerySet

from detection.core.errors import UserError
from detection.models.day import local_day
from detection.models.source import Source, WaitingDelivery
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
    received = _received(delivery, scope, tally, now)
    # A post may wait under one source and its delete come under the next, so all keep one order.
    earlier = WaitingDelivery.objects.exclude(source__kind=Source.Kind.API)
    while earlier.exists() and _store_oldest(earlier):
        pass
    with transaction.atomic():
        same = Source.objects.filter(configured_at=source.configured_at, cursor=source.cursor)
        if not same.select_for_update(no_key=True).filter(id=source.id):
            raise SupersededError
        received = replace(received, covered=_advance(source, delivery, now))
        if not earlier.exists() and take_if_free(Lock.POSTS):
            store_delivery(source, received, tally)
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


def store_waiting() -> None:
    """Store what is in the inbox now. What comes meanwhile is left, so that this ends."""
    last = WaitingDelivery.objects.aggregate(last=Max("id", default=0))["last"]
    waiting = WaitingDelivery.objects.filter(id__lte=last)
    while waiting.exists():
        with locked(Lock.POSTS):
            _store_oldest(waiting)


@transaction.atomic
def _store_oldest(waiting: QuerySet[WaitingDelivery]) -> bool:
    """Store the oldest of these deliveries. Return whether there was one, and the lock was free."""
    if not (taken := take_if_free(Lock.POSTS) and inbox.take(waiting)):
        return False
    source, received = taken
    if source.kind != Source.Kind.API:  # Storing can change a collector's cursor.
        source = Source.objects.select_for_update(no_key=True).get(id=source.id)
    store_delivery(source, received, tally := Tally())
    tally.save(source)
    return True


def _received(delivery: Delivery, scope: Scope, tally: Tally, now: datetime) -> Received:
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
        in_scope = pl.col("position").is_in(scope(good)["position"].implode())
        posts = barring.without_names(good.with_columns(in_scope=in_scope))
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


def _advance(source: Source, delivery: Delivery, now: datetime) -> tuple[date, date] | None:
    """Return the first and last day to score again. Today's mere passing calls for no run."""
    source.cursor = source.cursor | delivery.cursor
    source.started_at = source.started_at or delivery.first_time
    before = source.complete_to or source.started_at
    source.complete_to = delivery.complete_to or before
    source.save(update_fields=["cursor", "started_at", "complete_to"])
    if delivery.missed:
        _record_gap(source, delivery.missed)
    if not (before and source.complete_to):
        return None
    is_catching_up = before != source.complete_to and local_day(before) < local_day(now)
    days = local_day(before), local_day(source.complete_to)
    return days if is_catching_up or delivery.missed else None


def _record_gap(source: Source, missed: Missed) -> None:
    """Several timelines can miss the same stretch; gaps never overlap."""
    start = max(missed.start, source.gaps.aggregate(end=Max("stop", default=missed.start))["end"])
    if start < missed.stop:
        source.gaps.create(start=start, stop=missed.stop, reason=missed.reason)
