"""Storing batches of posts, whether they come from a file, a network or the API."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import polars as pl

from detection.core import identity
from detection.models import Day, Import
from detection.models.day import local_days
from detection.models.erasure import Retention
from detection.pipelines.alarms import counts
from detection.pipelines.db import bulk
from detection.pipelines.db.read_ahead import read_ahead
from detection.pipelines.imports import records
from detection.pipelines.keywords import matches
from detection.pipelines.keywords.keyword_groups import watched_groups
from detection.pipelines.places.placing import load_placer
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
    """Store the new posts of these batches, and their matches. The caller holds `Lock.POSTS`.

    Three batches are in hand at a time: one being read, one annotated and one written.
    """
    counts.adopt_time_zone()
    annotator = matches.load_annotator(watched_groups())
    place = load_placer()
    author_key = barring.hashing_key()
    kept_from = Retention.load().kept_from
    import_id = record.id if record else None
    known = KnownPosts(import_id, is_live=record is None)

    def annotate(rows: pl.DataFrame) -> tuple[int, pl.DataFrame, pl.DataFrame]:
        named = rows.with_columns(author_name="author")
        posts = identity.identify(named, author_key).unique("id", keep="first")
        posts = (
            place(posts)
            .sort("created_at", "id")
            .with_columns(
                source_id=pl.lit(source_id, pl.Int16), import_id=pl.lit(import_id, pl.Int32)
            )
        )
        return len(rows), posts, annotator.annotate(posts)

    report = ImportReport()
    for offered, posts, found in read_ahead(map(annotate, read_ahead(batches))):
        current = posts.filter(pl.col("created_at") >= kept_from) if kept_from else posts
        allowed = current.filter(~barring.is_erased(current))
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
        report.expired += len(posts) - len(current)
        report.erased += len(current) - len(allowed)
        report.repeated += offered - len(posts) + len(allowed) - len(new)
    # A collector's batches are each a small share of the table, and come every few seconds.
    if report.stored >= bulk.MANY_ROWS and source_id is None:
        bulk.execute("ANALYZE detection_match")
    return report


def restore(variants: pl.DataFrame) -> None:
    """Store other versions of posts that are gone: a live source's, or the earliest import's."""
    for (import_id,), rows in variants.sort("import_id").group_by("import_id", maintain_order=True):
        posts = rows.drop("stored_id").unique("id").sort("created_at", "id")
        posts = posts.filter(~barring.is_erased(posts))
        found = matches.load_annotator(watched_groups()).annotate(posts)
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
