"""Choosing the feeds to poll."""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files

from django.db.models import QuerySet

from detection.core.errors import UserError
from detection.models import TrustedSource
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
    official_site: str  # Of an agency.


def shipped_feeds() -> list[ShippedFeed]:
    text = (files("summaries") / "data" / "feeds.csv").read_text(encoding="utf-8")
    return [ShippedFeed(**row) for row in csv.DictReader(text.splitlines())]


def follow(url: str, *, watch: bool = False) -> None:
    """Poll the feed. A shipped health feed is watched too, and an agency's site is trusted."""
    feed = Feed(url=url.strip())
    if len(feed.url) > MAX_URL_CHARACTERS:
        raise UserError(f"an address may have at most {MAX_URL_CHARACTERS:,} characters")
    try:
        guard.check(feed.url, AllowedHost.names())
    except guard.WebError as error:
        raise UserError(f"{feed}: {error}") from error
    _save(feed.url, watch=watch)


def set_watched(url: str, *, on: bool) -> None:
    """Let its articles raise events from the next poll on, or no longer."""
    saved(url).update(is_watched=on, conditions={})


def unfollow(url: str) -> None:
    """Stop polling the feed. Its articles stay."""
    saved(url).delete()


def saved(url: str) -> QuerySet[Feed]:
    if not (ids := [feed.id for feed in Feed.objects.all() if url in (feed.url, str(feed))]):
        raise UserError(f"{Feed(url=url)}: not a saved feed")
    return Feed.objects.filter(id__in=ids)


def _save(url: str, *, watch: bool = False) -> None:
    Feed.objects.get_or_create(url=url)
    shipped = next((feed for feed in shipped_feeds() if feed.url == url), None)
    if watch or (shipped and shipped.subject == "health"):
        set_watched(url, on=True)
    if shipped and (site := shipped.official_site):
        entry = {"name": shipped.name.partition(":")[0], "link": f"https://{site}/"}
        official = entry | {"kind": TrustedSource.Kind.OFFICIAL}
        TrustedSource.objects.get_or_create(address=site, defaults=official)


def follow_shipped(*, on: bool) -> None:
    urls = [feed.url for feed in shipped_feeds()]
    if on:
        for url in urls:
            _save(url)
    else:
        Feed.objects.filter(url__in=urls).delete()


# The changes that the Feeds page and the `feeds` command offer, in the order that they are made.
CHANGES: dict[str, Callable[[str], None]] = {
    "allow_host": allowed_hosts.allow,
    "refuse_host": allowed_hosts.refuse,
    "add": follow,
    "watch": lambda url: set_watched(url, on=True),
    "unwatch": lambda url: set_watched(url, on=False),
    "remove": unfollow,
    "shipped": lambda choice: follow_shipped(on=choice == "on"),
}
