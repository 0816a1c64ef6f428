"""Accounts whose earlier posts a network has voided, before sending those that survive again."""

from datetime import timedelta

import polars as pl

from detection.models import Post
from detection.models.post import FOLLOWED
from detection.models.source import Source
from detection.pipelines.live.inbox import Received
from detection.pipelines.posts import removal

# Survivors follow at once, but a collector may be stopped before it reads them.
_AWAITED_FOR = timedelta(days=2)


def void(source: Source, delivery: Received) -> int:
    """Remove, without barring, those accounts' posts that this delivery does not bring again.

    Return how many. Their ids wait in the source's cursor.
    """
    now = delivery.at
    since = (now - _AWAITED_FOR).timestamp()
    awaited = {name: at for name, at in source.cursor.get("voided", {}).items() if at > since}
    gone = 0
    if delivery.voided_authors:
        posts = removal.found(Post.objects.filter(FOLLOWED, author__in=delivery.voided_authors))
        if delivery.posts is not None:
            again = delivery.posts["external_id"]
            posts = posts.filter(~pl.col("external_id").is_in(again.implode()))
        removal.remove(posts)
        awaited |= dict.fromkeys(posts["external_id"], now.timestamp())
        gone = len(posts)
    if awaited or "voided" in source.cursor:
        source.cursor = source.cursor | {"voided": awaited}
        source.save(update_fields=["cursor"])
    return gone


def is_survivor(source: Source) -> pl.Expr:
    """Such a post was stored before, so it returns however old it is by now."""
    return pl.col("external_id").is_in(list(source.cursor.get("voided", {})))
