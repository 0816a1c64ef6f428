"""Deliveries that are safe but not yet among the posts, so that no sender waits for an import."""

from dataclasses import dataclass, field, replace
from datetime import date, datetime

import polars as pl
from django.db.models import QuerySet

from detection.models.source import Source, WaitingDelivery
from detection.pipelines.db import packing
from detection.pipelines.db.read_ahead import gathered

_MOST_POSTS = 50_000


@dataclass(frozen=True)
class Received:
    """What is left of a delivery to store. Authors are hashed, and ids are as they are shown."""

    at: datetime
    posts: pl.DataFrame | None = None  # A collector's are marked `in_scope`: an edit need not be.
    deleted: list[str] = field(default_factory=list)
    deleted_authors: list[int] = field(default_factory=list)
    voided_authors: list[int] = field(default_factory=list)
    covered: tuple[date, date] | None = None  # The days of which more is now collected.


def put(source: Source, received: Received) -> None:
    ids = [] if received.posts is None else received.posts["id"].to_list()
    source.waiting.create(contents=packing.pack(received), post_ids=ids)


def holds(ids: pl.Series) -> pl.Series:
    """Return whether each of these posts is waiting already, having been sent to the API."""
    rows = WaitingDelivery.objects.filter(source__kind=Source.Kind.API, post_ids__overlap=list(ids))
    waiting = [each for some in rows.values_list("post_ids", flat=True) for each in some]
    return ids.is_in(waiting)


def take(waiting: QuerySet[WaitingDelivery]) -> tuple[Source, Received] | None:
    """Remove and return the oldest. A sender's batches are only posts, so they come together."""
    if not (oldest := waiting.order_by("id").select_related("source").defer("contents").first()):
        return None
    ids = [oldest.id]
    if oldest.source.kind == Source.Kind.API:
        batches = waiting.filter(source=oldest.source).order_by("id")
        sizes = dict(batches.values_list("id", "post_ids__len")[:_MOST_POSTS])
        ids = next(gathered(sizes, sizes.__getitem__, _MOST_POSTS))
    rows = WaitingDelivery.objects.filter(id__in=ids)
    contents = rows.order_by("id").values_list("contents", flat=True)
    taken: list[Received] = [packing.unpack(bytes(each), Received) for each in contents]
    rows.delete()
    frames = [received.posts for received in taken if received.posts is not None]
    return oldest.source, replace(taken[0], posts=pl.concat(frames) if frames else None)
