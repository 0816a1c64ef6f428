"""Filling the article store from files, addresses and saved feeds."""

import logging
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from datetime import datetime

import polars as pl

from detection.core.errors import UserError
from detection.core.identity import stable_hash
from detection.models.source import AllowedHost
from detection.pipelines.db import bulk
from detection.pipelines.db.locks import locked
from detection.sources.files.input_file import InputFile
from detection.sources.tables import bad_rows
from summaries.models import Article, Feed
from summaries.pipelines.locks import NEWS
from summaries.sources import articles, feeds
from summaries.sources.fetch import Download, fetch

logger = logging.getLogger(__name__)

FEEDS_AT_ONCE = 8


@dataclass
class NewsReport:
    stored: int = 0
    repeated: int = 0
    rejected: int = 0


def import_file(
    file: InputFile, *, now: datetime, on_rejection: Callable[[str], None]
) -> NewsReport:
    """Store a table's or a saved feed's articles: all of them or, if it cannot be read, none."""
    return _store(_read(file, now), file.name, on_rejection)


def import_url(url: str, *, now: datetime, on_rejection: Callable[[str], None]) -> NewsReport:
    feed = Feed(url=url)
    return _store_download(feed, _download(feed, AllowedHost.names()), now, on_rejection)


def poll_feeds(*, now: datetime, on_rejection: Callable[[str], None]) -> None:
    """Fetch every saved feed. One that fails has the cause recorded, and holds up no other."""
    allowed_hosts = AllowedHost.names()
    with ThreadPoolExecutor(FEEDS_AT_ONCE) as pool:
        waiting = {pool.submit(_download, feed, allowed_hosts): feed for feed in Feed.objects.all()}
        for download in as_completed(waiting):
            feed, error = waiting.pop(download), ""
            try:
                _store_download(feed, download.result(), now, on_rejection)
            except UserError as failure:
                error = str(failure)
            except Exception as failure:
                logger.exception("Polling %s failed", feed)
                error = repr(failure)
            Feed.objects.filter(id=feed.id).update(polled_at=now, error=error)


def _download(feed: Feed, allowed_hosts: Collection[str]) -> Download | None:
    return fetch(feed.url, str(feed), allowed_hosts=allowed_hosts, conditions=feed.conditions)


def _store_download(
    feed: Feed, download: Download | None, now: datetime, on_rejection: Callable[[str], None]
) -> NewsReport:
    if not download:
        return NewsReport()
    entries = feeds.parse_feed(download.data, str(feed), now=now, headers=download.headers)
    report = _store([entries], str(feed), on_rejection)
    Feed.objects.filter(url=feed.url).update(
        conditions=download.conditions, polled_at=now, error=""
    )
    return report


def _read(file: InputFile, now: datetime) -> Iterator[pl.DataFrame]:
    if file.suffix in feeds.SUFFIXES:
        with file.open_bytes() as data:
            yield feeds.parse_feed(data.read(feeds.MAX_BYTES + 1), file.name, now=now)
    else:
        yield from articles.read_table(file)


def _store(
    batches: Iterable[pl.DataFrame], source: str, on_rejection: Callable[[str], None]
) -> NewsReport:
    report = NewsReport()
    with locked(NEWS):
        for batch in batches:
            for rejection in bad_rows.rejections(source, batch):
                on_rejection(rejection)
            good = bad_rows.good_rows(batch)
            new = _unseen(good)
            bulk.write(Article, new.select("fingerprint", *articles.COLUMNS.names))
            report.rejected += len(batch) - len(good)
            report.repeated += len(good) - len(new)
            report.stored += len(new)
        if report.rejected and not report.stored + report.repeated:
            raise UserError(f"{source}: every row was rejected")
        if report.stored >= bulk.MANY_ROWS:
            bulk.execute("ANALYZE summaries_article")
    return report


def _unseen(batch: pl.DataFrame) -> pl.DataFrame:
    """Tell articles apart by content, because feeds repeat a story under new ids and links."""
    day = pl.when("is_dated").then(pl.col("published_at").dt.date())
    words = pl.col("title", "summary").str.to_lowercase().str.replace_all(r"\s+", " ")
    batch = batch.with_columns(fingerprint=stable_hash(batch, words, day))
    stored = bulk.read(
        "SELECT fingerprint FROM summaries_article WHERE fingerprint = ANY(%(wanted)s::bigint[])",
        {"wanted": bulk.array(batch["fingerprint"])},
        {"fingerprint": pl.Int64},
    )
    return batch.unique("fingerprint", keep="first", maintain_order=True).join(
        stored, on="fingerprint", how="anti", maintain_order="left"
    )
