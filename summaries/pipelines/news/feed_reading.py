"""What a feed holds: noting it for the Feeds page, and trying a feed without storing anything."""

from datetime import datetime

import polars as pl

from detection.core.errors import UserError
from detection.core.identity import stable_hash
from detection.models.source import AllowedHost
from detection.sources.tables import bad_rows
from summaries.models import Feed
from summaries.sources.feeds import parse_feed
from summaries.sources.fetch import fetch

LATEST_KEPT = 3


def note_contents(feed: Feed, articles: pl.DataFrame, *, now: datetime) -> None:
    """Keep its latest headlines, and when it last had a new one.

    An old headline under a new date is not new.
    """
    hashes = stable_hash(articles, pl.col("title"))
    new = articles.filter(~hashes.is_in(pl.Series(feed.headlines, dtype=pl.Int64).implode()))
    times = [*new["published_at"], *filter(None, [feed.fresh_at])]
    latest = _newest_first(articles).head(LATEST_KEPT).select("title", "url", "published_at")
    Feed.objects.filter(id=feed.id).update(
        fresh_at=min(max(times, default=now), now),
        headlines=hashes.to_list(),
        latest=[(title, url, at.isoformat()) for title, url, at in latest.iter_rows()],
    )


def try_feed(feed: Feed, *, now: datetime) -> tuple[pl.DataFrame, list[str]]:
    """Fetch the whole feed. Return its articles, newest first, and why others would be rejected."""
    download = fetch(feed.url, str(feed), allowed_hosts=AllowedHost.names(), conditions={})
    assert download, "only a conditional fetch can bring nothing"
    entries = parse_feed(download.data, str(feed), now=now, headers=download.headers)
    articles, rejections = bad_rows.good_rows(entries), list(bad_rows.rejections("feed", entries))
    if rejections and articles.is_empty():
        raise UserError(f"every entry would be rejected; {rejections[0]}")
    return _newest_first(articles), rejections


def _newest_first(articles: pl.DataFrame) -> pl.DataFrame:
    return articles.sort("published_at", descending=True, maintain_order=True)
