"""Trying a collector against its network. Nothing is stored, and its cursor stays where it is."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import islice

import polars as pl

from detection.core.errors import UserError
from detection.models.source import AllowedHost, Source
from detection.pipelines.live import collector, receiving, setup
from detection.pipelines.live.scope import load_scope
from detection.sources.live import bluesky, mastodon, x
from detection.sources.live.delivery import Delivery, Service


@dataclass(frozen=True)
class Trial:
    received: int
    usable: list[str]  # The texts of those that are not empty, damaged or opted out.
    in_scope: list[str]
    billed: int


def try_collector(source: Source, pace: collector.Pace, *, now: datetime) -> Trial:
    """Ask for the latest posts, as a new collector would. Any failure is a `UserError`."""
    service = Service(source.url, AllowedHost.names(), source.token, pace.patience)
    receiving.refuse_if_full(source)
    # Each of Mastodon's timelines has a page, perhaps a second, and all have one closing delivery.
    most = 2 * max(len(source.hashtags), 1) + 1 if source.kind == Source.Kind.MASTODON else 1
    try:
        with closing(_latest(source, service, pace, now)) as stream:
            deliveries = list(islice(stream, most))
    except UserError as error:
        raise UserError(collector.cause_of(error, source)) from error
    billed = sum(delivery.billed for delivery in deliveries)
    if not (pages := [delivery.posts for delivery in deliveries if delivery.posts is not None]):
        return Trial(0, [], [], billed)
    posts = pl.concat(pages)
    usable = posts.filter(pl.col("problem").is_null())
    wanted = load_scope(source)(usable)
    return Trial(len(posts), usable["text"].to_list(), wanted["text"].to_list(), billed)


def _latest(
    source: Source, service: Service, pace: collector.Pace, now: datetime
) -> Generator[Delivery]:
    if source.kind == Source.Kind.BLUESKY:
        return bluesky.follow(service, {}, None, batch_seconds=pace.batch)
    if source.kind == Source.Kind.MASTODON:
        return mastodon.poll(service, source.hashtags, {}, None, now=now)
    size = min(collector.affordable(source), x.SMALLEST_PAGE)
    since = now - x.LAG - x.WINDOW
    return x.poll(service, setup.x_query(source), {}, since, now=now, affordable=lambda: size)
