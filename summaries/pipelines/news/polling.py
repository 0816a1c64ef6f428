"""Choosing the feeds to poll."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

from detection.core.errors import UserError
from detection.models.source import AllowedHost
from detection.pipelines.live import allowed_hosts
from detection.sources.http import guard
from summaries.models import Feed

MAX_URL_CHARACTERS = 2_000


@dataclass(frozen=True)
class ShippedFeed:
    name: str
    subject: str
    language: str
    url: str


def shipped_feeds() -> list[ShippedFeed]:
    text = (files("summaries") / "data" / "feeds.csv").read_text(encoding="utf-8")
    return [ShippedFeed(**row) for row in csv.DictReader(text.splitlines())]


def follow(url: str) -> None:
    feed = Feed(url=url.strip())
    if len(feed.url) > MAX_URL_CHARACTERS:
        raise UserError(f"an address may have at most {MAX_URL_CHARACTERS:,} characters")
    try:
        guard.check(feed.url, AllowedHost.names())
    except guard.WebError as error:
        raise UserError(f"{feed}: {error}") from error
    Feed.objects.get_or_create(url=feed.url)


def unfollow(url: str) -> None:
    """Stop polling the feed. Its articles stay."""
    feeds = [feed.id for feed in Feed.objects.all() if url in (feed.url, str(feed))]
    if not Feed.objects.filter(id__in=feeds).delete()[0]:
        raise UserError(f"{Feed(url=url)}: not a saved feed")


def follow_shipped(*, on: bool) -> None:
    urls = [feed.url for feed in shipped_feeds()]
    if on:
        Feed.objects.bulk_create([Feed(url=url) for url in urls], ignore_conflicts=True)
    else:
        Feed.objects.filter(url__in=urls).delete()


# The changes that the Feeds page and the `feeds` command offer, in the order that they are made.
CHANGES: dict[str, Callable[[str], None]] = {
    "allow_host": allowed_hosts.allow,
    "refuse_host": allowed_hosts.refuse,
    "add": follow,
    "remove": unfollow,
    "shipped": lambda choice: follow_shipped(on=choice == "on"),
}
