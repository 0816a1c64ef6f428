"""Importing posts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime

import polars as pl
from xxhash import xxh3_128

from detection.core import identity, places
from detection.core.annotation import Annotator
from detection.models import Day, ImportedFile, Installation
from detection.models.day import local_days
from detection.pipelines import bulk, counts, matches, post_store
from detection.pipelines.keywords import watched_groups
from detection.pipelines.locks import Lock, locked
from detection.pipelines.read_ahead import read_ahead
from detection.sources import problems
from detection.sources.files import InputFile
from detection.sources.posts import read_posts


@dataclass
class ImportReport:
    stored: int = 0
    retweets: int = 0  # Among those stored, as are the unlocated.
    unlocated: int = 0
    matches: int = 0  # Of stored posts with groups, those that a filter dropped included.
    dropped: int = 0
    repeated: int = 0
    rejected: int = 0


@dataclass(frozen=True)
class _Annotated:
    rows: pl.DataFrame
    posts: pl.DataFrame
    matches: pl.DataFrame


def import_posts(
    file: InputFile, *, now: datetime, on_rejection: Callable[[str], None]
) -> ImportReport:
    """Store a file's new posts and their matches: all of them or, if it cannot be read, none.

    Three batches are in hand at a time: one being read, one annotated and one written.
    """
    report = ImportReport()
    with locked(Lock.POSTS):
        counts.adopt_time_zone()
        annotator = matches.load_annotator(watched_groups())
        author_key = bytes(Installation.load().author_key)
        digest = xxh3_128()
        rows = read_ahead(read_posts(file.watched(digest.update), now=now))
        for batch in read_ahead(_annotate(rows, annotator, author_key)):
            for rejection in problems.rejections(str(file.path), batch.rows):
                on_rejection(rejection)
            _store(batch, report)
        if not report.stored + report.repeated:
            raise file.error("every row was rejected" if report.rejected else "no posts in it")
        _refuse_second_reading(file, digest.hexdigest(), report)
        if report.stored >= bulk.MANY_ROWS:
            bulk.execute("ANALYZE detection_match")
    return report


def _refuse_second_reading(file: InputFile, digest: str, report: ImportReport) -> None:
    """Under another zone or date order, a file's posts can get other times, and so seem new."""
    reading = file.time_zone + (f" with --date-order {file.date_order}" if file.date_order else "")
    first, _ = ImportedFile.objects.get_or_create(digest=digest, defaults={"reading": reading})
    if report.stored and first.reading != reading:
        raise file.error(
            f"already imported with its times read in {first.reading}; reading them in {reading} "
            "would store its posts twice. To start again, use a new EVENTSITE_HOME"
        )


def _annotate(
    batches: Iterator[pl.DataFrame], annotator: Annotator, author_key: bytes
) -> Iterator[_Annotated]:
    for rows in batches:
        posts = problems.good_rows(rows)
        posts = identity.identify(posts.with_columns(places.precision(posts)), author_key)
        posts = posts.unique("id", keep="first").sort("created_at", "id")
        yield _Annotated(rows, posts, annotator.annotate(posts))


def _store(batch: _Annotated, report: ImportReport) -> None:
    new = post_store.add_new(batch.posts)
    new_matches = batch.matches.join(new, left_on="post_id", right_on="id", how="semi")
    matches.store(new_matches)
    Day.objects.mark_stale(local_days(new["created_at"]).unique())
    rejected = batch.rows["problem"].count()
    report.stored += len(new)
    report.retweets += int(new["is_retweet"].sum())
    report.unlocated += new["lon"].null_count()
    report.matches += len(new_matches)
    report.dropped += int((~new_matches["kept"]).sum())
    report.repeated += len(batch.rows) - rejected - len(new)
    report.rejected += rejected
