"""Deliveries that are safe but not yet among the posts, so that no sender waits for an import."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date, datetime

import polars as pl

from detection.models.source import Source, WaitingDelivery
from detection.pipelines.db import packing

_MOST_POSTS = 50_000


@dataclass(frozen=True)
class Received:
    """What is left of a delivery to store. Authors are hashed, and ids are as they are shown."""

    at: datetime
    posts: pl.DataFrame | None = None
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


def take(source: Source) -> Received | None:
    """Remove and return the source's oldest. The API's are only posts, so they come together."""
    taken = list(_oldest(source))
    if not taken:
        return None
    source.waiting.filter(id__in=[row_id for row_id, _ in taken]).delete()
    frames = [received.posts for _, received in taken if received.posts is not None]
    return replace(taken[0][1], posts=pl.concat(frames) if frames else None)


def _oldest(source: Source) -> Iterator[tuple[int, Received]]:
    rows, posts = source.waiting.order_by("id").values_list("id", "contents", "post_ids__len"), 0
    for row_id, contents, size in rows.iterator(chunk_size=10):
        yield row_id, packing.unpack(bytes(contents), Received)
        if source.kind != Source.Kind.API or (posts := posts + size) >= _MOST_POSTS:
            return
