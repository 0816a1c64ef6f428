"""Filling the article store from files, addresses and saved feeds."""

import logging
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from datetime import datetime, timedelta

import polars as pl

from detection.core.errors import UserError
from detection.core.identity import stable_hash
from detection.models import Import
from detection.models.source import AllowedHost
from detection.pipelines.db import bulk
from detection.pipelines.db.locks import locked
from detection.pipelines.imports import records
from detection.pipelines.review import trusted_sources
from detection.sources.files.input_file import InputFile
from detection.sources.tables import bad_rows
from summaries.models import Article, Feed
from summaries.pipelines.locks import NEWS
from summaries.pipelines.news import imported_articles
from summaries.pipelines.news.feed_reading import note_contents
from summaries.sources import articles, feeds
from summaries.sources.fetch import Download, fetch

logger = logging.getLogger(__name__)

FEEDS_AT_ONCE = 8
_ANY_FEED = 0
_RETITLED_WITHIN = timedelta(days=30)


@dataclass
class NewsReport:
    stored: int = 0
    repeated: int = 0
    rejected: int = 0
    import_id: int | None = None

    def add(self, other: "NewsReport") -> None:
        self.stored += other.stored
        self.repeated += other.repeated
        self.rejected += other.rejected


@dataclass(frozen=True)
class Use:
    """What articles are for, beyond explaining events."""

    watch: bool = False  # They can raise events.
    trusted: bool = False  # Their outlets are listed as trusted sources.


TO_EXPLAIN = Use()


def import_file(
    file: InputFile,
    *,
    now: datetime,
    on_rejection: Callable[[str], None],
    person: str = "",
    use: Use = TO_EXPLAIN,
) -> NewsReport:
    """Store a table's or a saved feed's articles: all of them or, if it cannot be read, none."""
    with records.recording(Import.Kind.NEWS, file.name, person=person, now=now) as record:
        return _store(feeds.read_file(file, now=now), file.name, on_rejection, record, use)


def import_url(
    url: str,
    *,
    now: datetime,
    on_rejection: Callable[[str], None],
    person: str = "",
    use: Use = TO_EXPLAIN,
) -> NewsReport:
    feed = Feed(url=url)
    download = _download(feed, AllowedHost.names())
    with records.recording(Import.Kind.NEWS, str(feed), person=person, now=now) as record:
        return _store_download(feed, download, now, on_rejection, use, record)


def poll_feeds(*, now: datetime, on_rejection: Callable[[str], None]) -> None:
    """Fetch every saved feed that has changed."""
    _poll(Feed.objects.all(), now, on_rejection)


def read_feeds(
    ids: Collection[int], *, now: datetime, on_rejection: Callable[[str], None]
) -> NewsReport:
    """Fetch these saved feeds whole, whether or not they have changed."""
    Feed.objects.filter(id__in=ids).update(conditions={})
    return _poll(Feed.objects.filter(id__in=ids), now, on_rejection)


def _poll(saved: Iterable[Feed], now: datetime, on_rejection: Callable[[str], None]) -> NewsReport:
    """A feed that fails has the cause recorded, and holds up no other."""
    allowed_hosts, total = AllowedHost.names(), NewsReport()
    with ThreadPoolExecutor(FEEDS_AT_ONCE) as pool:
        waiting = {pool.submit(_download, feed, allowed_hosts): feed for feed in saved}
        for download in as_completed(waiting):
            feed, error = waiting.pop(download), ""
            try:
                use = Use(feed.is_watched)
                total.add(_store_download(feed, download.result(), now, on_rejection, use))
            except UserError as failure:
                error = str(failure)
            except Exception as failure:
                logger.exception("Polling %s failed", feed)
                error = repr(failure)
            Feed.objects.filter(id=feed.id).update(polled_at=now, error=error)
    return total


def _download(feed: Feed, allowed_hosts: Collection[str]) -> Download | None:
    return fetch(feed.url, str(feed), allowed_hosts=allowed_hosts, conditions=feed.conditions)


def _store_download(
    feed: Feed,
    download: Download | None,
    now: datetime,
    on_rejection: Callable[[str], None],
    use: Use,
    record: Import | None = None,
) -> NewsReport:
    if not download:
        return NewsReport()
    entries = feeds.parse_feed(download.data, str(feed), now=now, headers=download.headers)
    report = _store([entries], str(feed), on_rejection, record, use)
    Feed.objects.filter(url=feed.url).update(
        conditions=download.conditions, polled_at=now, error=""
    )
    if feed.pk:
        note_contents(feed, bad_rows.good_rows(entries), now=now)
    return report


def _store(
    batches: Iterable[pl.DataFrame],
    source: str,
    on_rejection: Callable[[str], None],
    record: Import | None,
    use: Use,
) -> NewsReport:
    report = NewsReport(import_id=record.id if record else None)
    first_rejection = ""
    with locked(NEWS):
        for batch in batches:
            for rejection in bad_rows.rejections(source, batch):
                on_rejection(rejection)
                first_rejection = first_rejection or rejection.removeprefix(f"{source}, ")
            good = bad_rows.good_rows(batch)
            given = _fingerprinted(_not_retitled(good, report.import_id))
            new, watcher = _unseen(given, report.import_id), report.import_id or _ANY_FEED
            import_id = pl.lit(report.import_id, pl.Int32)
            rows = new.select("fingerprint", *articles.COLUMNS.names, import_id=import_id)
            watched_by = pl.lit(f"{{{watcher}}}" if use.watch else "{}")
            bulk.write(Article, rows.with_columns(watched_by=watched_by))
            if use.watch and len(new) < len(good):
                imported_articles.watch(_fingerprinted(good)["fingerprint"], watcher)
            if use.trusted:
                outlets = good.select(trusted_sources.outlet_of(pl.col("url"))).to_series()
                trusted_sources.trust_outlets(outlets.drop_nulls().unique(), report.import_id)
            report.rejected += len(batch) - len(good)
            report.repeated += len(good) - len(new)
            report.stored += len(new)
        if report.rejected and not report.stored + report.repeated:
            raise UserError(f"{source}: every row was rejected; {first_rejection}")
        if report.stored >= bulk.MANY_ROWS:
            bulk.execute("ANALYZE summaries_article")
    if record:
        record.stored, record.repeated = report.stored, report.repeated
        record.rejected = report.rejected
    return report


def _not_retitled(batch: pl.DataFrame, import_id: int | None) -> pl.DataFrame:
    """Leave out an article that has come before at its address, whatever its title is now.

    Some feeds give many articles one link. So the link must be the entry's own id, or else come
    with the same time, and with either an id that alone has it or most of the same words.
    """
    columns = ["url", "published_at", "title"]
    stored = bulk.read(
        """
        SELECT url, published_at, title, fingerprint FROM summaries_article
        WHERE published_at BETWEEN %(first)s::timestamptz - %(within)s
            AND %(last)s::timestamptz + %(within)s
            AND url = ANY(%(urls)s::text[])
        """,
        {
            "first": batch["published_at"].min(),
            "last": batch["published_at"].max(),
            "within": _RETITLED_WITHIN,
            "urls": batch["url"].to_list(),
        },
        {name: batch.schema[name] for name in columns} | {"fingerprint": pl.Int64},
    )
    url, dated, guid = pl.col("url"), pl.struct("url", "published_at"), pl.col("guid")
    words = pl.col("title").str.to_lowercase().str.extract_all(r"\w+")
    first = words.first().over(dated)
    is_alike = (
        2 * words.list.set_intersection(first).list.len() > words.list.set_union(first).list.len()
    )
    has_one_id = guid.is_not_null() & (guid.drop_nulls().n_unique().over(url) == 1)
    is_repeat = (url.eq_missing(guid) & ~url.is_first_distinct()) | (
        pl.col("is_dated") & ~dated.is_first_distinct() & (has_one_id | is_alike)
    )
    both = pl.concat([stored, batch.select(*columns, "guid", "is_dated")], how="diagonal")
    repeats = both.select(is_repeat).to_series()[len(stored) :]
    held = stored.join(batch.filter(repeats), on="url").filter(
        url.eq_missing(guid) | (pl.col("published_at") == pl.col("published_at_right"))
    )
    imported_articles.note_repeats(import_id, held["fingerprint"])
    return batch.filter(~repeats)


def _fingerprinted(batch: pl.DataFrame) -> pl.DataFrame:
    """Tell articles apart by content, because feeds repeat a story under new ids and links."""
    day = pl.when("is_dated").then(pl.col("published_at").dt.date())
    words = pl.col("title", "summary").str.to_lowercase().str.replace_all(r"\s+", " ")
    return batch.with_columns(fingerprint=stable_hash(batch, words, day))


def _unseen(batch: pl.DataFrame, import_id: int | None) -> pl.DataFrame:
    stored = bulk.read(
        "SELECT fingerprint FROM summaries_article WHERE fingerprint = ANY(%(wanted)s::bigint[])",
        {"wanted": bulk.array(batch["fingerprint"])},
        {"fingerprint": pl.Int64},
    )
    imported_articles.note_repeats(import_id, stored["fingerprint"])
    return batch.unique("fingerprint", keep="first", maintain_order=True).join(
        stored, on="fingerprint", how="anti", maintain_order="left"
    )
