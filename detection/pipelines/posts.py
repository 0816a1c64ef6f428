"""Importing a file of posts."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from datetime import datetime

import polars as pl
from xxhash import xxh3_128

from detection.models import ImportedFile
from detection.pipelines.ingest import ImportReport, ingest
from detection.pipelines.locks import Lock, locked
from detection.sources import problems
from detection.sources.files import InputFile
from detection.sources.posts import read_posts


@dataclass
class FileReport(ImportReport):
    rejected: int = 0


def import_posts(
    file: InputFile, *, now: datetime, on_rejection: Callable[[str], None]
) -> FileReport:
    """Store a file's new posts and their matches: all of them or, if it cannot be read, none."""
    digest, rejected = xxh3_128(), 0

    def good_rows() -> Iterator[pl.DataFrame]:
        nonlocal rejected
        for rows in read_posts(file.watched(digest.update), now=now):
            for rejection in problems.rejections(str(file.path), rows):
                on_rejection(rejection)
            rejected += rows["problem"].count()
            yield problems.good_rows(rows)

    with locked(Lock.POSTS):
        report = FileReport(**asdict(ingest(good_rows())), rejected=rejected)
        if not report.stored + report.repeated:
            raise file.error("every row was rejected" if report.rejected else "no posts in it")
        _refuse_second_reading(file, digest.hexdigest(), report)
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
