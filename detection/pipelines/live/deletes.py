"""Asking Mastodon and X which stored posts are gone. Bluesky says so in its stream."""

from collections.abc import Iterator
from datetime import datetime, timedelta

import polars as pl

from detection.models.source import Recheck, Source
from detection.pipelines.db import bulk
from detection.pipelines.live.storing import FIRST_RECHECK
from detection.sources.http.guard import WebError
from detection.sources.live import mastodon, x
from detection.sources.live.delivery import Delivery, Service

LOOKUPS_A_POLL = 15
LONGEST_RECHECK = timedelta(days=7)
X_CHECK_EVERY = timedelta(hours=12)
X_RETRY_AFTER = timedelta(hours=1)


def ask_mastodon(source: Source, service: Service, *, now: datetime) -> Iterator[Delivery]:
    """Most deletes come early, so a post is next looked up when it is four times as old."""
    for _ in range(LOOKUPS_A_POLL):
        waiting = Recheck.objects.filter(instance=source.url, due_at__lte=now).order_by("due_at")
        if not (due := list(waiting[: mastodon.LOOKUP_PAGE])):
            return
        posts = mastodon.look_up(service, [post.local_id for post in due], now=now)
        standing = set(posts.filter(pl.col("problem").is_null())["local_id"])
        gone = [post.external_id for post in due if post.local_id not in standing]
        yield Delivery(posts=posts, deleted=gone)
        for post in due:
            post.due_at = now + min(
                max(3 * (now - post.created_at), FIRST_RECHECK), LONGEST_RECHECK
            )
        Recheck.objects.bulk_update(due, ["due_at"])


def ask_x(source: Source, service: Service, *, now: datetime) -> Iterator[Delivery]:
    """Take the next step of a batch compliance job, whose id is kept in the cursor."""
    job, due = source.cursor.get("job"), source.cursor.get("check_at", 0)
    try:
        if job and (gone := x.finish_check(service, job)) is not None:
            yield Delivery({"job": None}, deleted=gone)
        elif not job and now.timestamp() >= due and (ids := _ids_from_x()):
            job = x.start_check(service, ids)
            yield Delivery({"job": job, "check_at": (now + X_CHECK_EVERY).timestamp()})
    except WebError:
        yield Delivery({"job": None, "check_at": (now + X_RETRY_AFTER).timestamp()})
        raise


def _ids_from_x() -> bytes:
    ids = bulk.read(
        "SELECT external_id FROM detection_post WHERE source_id = ANY(%(sources)s::smallint[])",
        {"sources": list(Source.objects.filter(kind=Source.Kind.X).values_list("id", flat=True))},
        {"id": pl.String},
    )
    return ids.write_csv(include_header=False).encode()
