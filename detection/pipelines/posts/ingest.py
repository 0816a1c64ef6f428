"""Storing batches of posts, whether they come from a file, a network or the API."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

import polars as pl

from detection.core.geo.placer import PLACE_COLUMNS
from detection.models import Day, Import
from detection.models.day import local_days
from detection.models.erasure import Retention
from detection.pipelines.alarms import counts
from detection.pipelines.db import bulk
from detection.pipelines.db.pieces import Work, shared_out
from detection.pipelines.db.read_ahead import read_ahead
from detection.pipelines.imports import records
from detection.pipelines.keywords import matches
from detection.pipelines.keywords.keyword_groups import watched_groups
from detection.pipelines.places import placing, region
from detection.pipelines.posts import barring, post_store
from detection.pipelines.posts.known_posts import KnownPosts


@dataclass
class ImportReport:
    stored: int = 0
    retweets: int = 0  # Among those stored, as are the unlocated.
    unlocated: int = 0
    matches: int = 0  # Of stored posts with groups, those that a filter dropped included.
    dropped: int = 0
    repeated: int = 0
    erased: int = 0  # Refused, since they or their authors were erased.
    expired: int = 0  # Refused, since their days have been purged.


def ingest(
    batches: Iterator[pl.DataFrame],
    *,
    source_id: int | None = None,
    record: Import | None = None,
    on_stored: Callable[[pl.DataFrame], None] = lambda posts: None,
) -> ImportReport:
    """Store the new posts of these identified batches, and their matches. Hold `Lock.POSTS`.

    While one batch is read, others are annotated, here or by workers, and one is written.
    """
    counts.adopt_time_zone()
    annotating = _Annotating(region.Stored.load(), matches.Matching.of(watched_groups()))
    kept_from = Retention.load().kept_from
    import_id = record.id if record else None
    known = KnownPosts(import_id, is_live=record is None)

    def in_order(rows: pl.DataFrame) -> tuple[int, pl.DataFrame]:
        posts = rows.unique("id", keep="first").sort("created_at", "id")
        origin = pl.lit(source_id, pl.Int16), pl.lit(import_id, pl.Int32)
        return len(rows), posts.with_columns(source_id=origin[0], import_id=origin[1])

    report = ImportReport()
    for offered, posts, found in _annotated(annotating, read_ahead(map(in_order, batches))):
        allowed = _allowed(posts, kept_from, report)
        new, new_matches = _store(allowed, found, known)
        on_stored(new)
        if record and len(allowed):
            first, last = allowed["created_at"].gather([0, -1])
            record.first_at = min(first, record.first_at or first)
            record.last_at = max(last, record.last_at or last)
        report.stored += len(new)
        report.retweets += int(new["is_retweet"].sum())
        report.unlocated += new["lon"].null_count()
        report.matches += len(new_matches)
        report.dropped += int((~new_matches["kept"]).sum())
        report.repeated += offered - len(posts) + len(allowed) - len(new)
    # A collector's batches are each a small share of the table, and come every few seconds.
    if report.stored >= bulk.MANY_ROWS and source_id is None:
        bulk.execute("ANALYZE detection_match")
    return report


def foresee(rows: pl.DataFrame, is_expected: pl.Series) -> tuple[ImportReport, pl.DataFrame]:
    """Return what storing a delivery would report, and the posts to store. This needs no lock.

    The rows that are `is_expected` will be stored anyway. Those that are stored already are among
    the posts, since a repeat keeps a post when the import that brought it is undone.
    """
    report, posts = ImportReport(), rows.filter(~is_expected).unique("id", keep="first")
    allowed = _allowed(posts, Retention.load().kept_from, report)
    report.stored = len(KnownPosts(None, is_live=True).sift(allowed).new)
    report.repeated = len(rows) - len(posts) + len(allowed) - report.stored
    return report, allowed


def _allowed(posts: pl.DataFrame, kept_from: datetime | None, report: ImportReport) -> pl.DataFrame:
    """Leave out, and count, the posts of purged days and those that were erased."""
    current = posts.filter(pl.col("created_at") >= kept_from) if kept_from else posts
    allowed = current.filter(~barring.is_erased(current))
    report.expired += len(posts) - len(current)
    report.erased += len(current) - len(allowed)
    return allowed


@dataclass(frozen=True)
class _Annotating(Work[pl.DataFrame, tuple[pl.DataFrame, pl.DataFrame]]):
    """From a batch of posts to their places and their matches."""

    places: region.Stored
    matching: matches.Matching

    def __call__(self, item: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        posts = placing.place(item, self.places)
        return posts.select(PLACE_COLUMNS), self.matching(posts)


def _annotated(
    annotating: _Annotating, batches: Iterator[tuple[int, pl.DataFrame]]
) -> Iterator[tuple[int, pl.DataFrame, pl.DataFrame]]:
    """Yield each batch with its places, and its matches. No author's name goes to a worker."""
    in_hand = deque[tuple[int, pl.DataFrame]]()

    def nameless() -> Iterator[pl.DataFrame]:
        for batch in batches:
            in_hand.append(batch)
            yield batch[1].drop("author_name", "external_id", strict=False)

    for places, found in shared_out(annotating, nameless()):
        offered, posts = in_hand.popleft()
        yield offered, posts.with_columns(places), found


def restore(variants: pl.DataFrame) -> None:
    """Store other versions of posts that are gone: a live source's, or the earliest import's."""
    for (import_id,), rows in variants.sort("import_id").group_by("import_id", maintain_order=True):
        posts = rows.drop("stored_id").unique("id").sort("created_at", "id")
        posts = posts.filter(~barring.is_erased(posts))
        found = matches.Matching.of(watched_groups())(posts)
        _store(posts, found, KnownPosts(import_id, is_live=import_id is None))


def _store(
    posts: pl.DataFrame, found: pl.DataFrame, known: KnownPosts
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Store and return the new posts and their matches, and note the others as delivered again."""
    sifted = known.sift(posts)
    post_store.add(sifted.new)
    new_matches = found.join(sifted.new, left_on="post_id", right_on="id", how="semi")
    matches.store(new_matches)
    Day.objects.mark_stale(local_days(sifted.new["created_at"]).unique())
    records.note_repeats(Import.Kind.POSTS, known.import_id, sifted.repeats)
    records.note_variants(sifted.variants)
    return sifted.new, new_matches
