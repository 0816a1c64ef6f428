"""Importing a file, a folder or a zip of posts."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from datetime import datetime

import polars as pl

from detection.models import ImportedFile
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.posts import barring, rejected_files, removal
from detection.pipelines.posts.ingest import ImportReport, ingest
from detection.sources.files.input_file import InputFile
from detection.sources.posts.post_files import Contents, read_all
from detection.sources.tables import bad_rows

# Smaller batches, as a folder of small files gives, are stored together.
_FEW_POSTS = 50_000


@dataclass
class FileReport(ImportReport):
    rejected: int = 0
    withdrawn: int = 0  # Stored posts that were erased, since a file deletes them.
    contents: Contents = field(default_factory=Contents)


def import_posts(
    source: InputFile, *, now: datetime, on_rejected: Callable[[str, pl.DataFrame], None]
) -> FileReport:
    """Store the new posts and their matches: all of them or, if a file cannot be read, none.

    `on_rejected` is given a file's name and some of its bad rows, in another thread.
    """
    contents, accepted, rejected = Contents(), 0, 0

    def good_rows() -> Iterator[pl.DataFrame]:
        nonlocal accepted, rejected
        for file, rows in read_all(source, contents, now=now):
            if len(bad := rows.drop_nulls("problem")):
                on_rejected(file.name, bad)
            accepted, rejected = accepted + len(rows) - len(bad), rejected + len(bad)
            yield bad_rows.good_rows(rows)

    with locked(Lock.POSTS):
        counts = asdict(ingest(_gathered(good_rows())))
        notices = [f.findings.withdrawn for f in contents.files if f.findings.withdrawn is not None]
        if not accepted and not notices:
            raise source.error(why_no_posts(rejected, contents))
        for file in contents.files:
            _refuse_second_reading(file, has_new_posts=counts["stored"] > 0)
        withdrawn = sum(map(_withdraw, notices))
        if rejected or notices:
            rejected_files.drop_erased()
    return FileReport(**counts, rejected=rejected, withdrawn=withdrawn, contents=contents)


def why_no_posts(rejected: int, contents: Contents) -> str:
    if rejected:
        return "every row was rejected"
    return "no posts in it" + "".join(f" ({cause})" for cause in contents.passed_over[:1])


def _gathered(batches: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    waiting: list[pl.DataFrame] = []
    size = 0
    for batch in batches:
        waiting.append(batch)
        if (size := size + len(batch)) >= _FEW_POSTS:
            yield pl.concat(waiting, rechunk=True)
            waiting, size = [], 0
    if size:
        yield pl.concat(waiting, rechunk=True)


def _withdraw(ids: pl.Series) -> int:
    """Erase what earlier files stored under these ids, and keep it out of later ones."""
    erased = 0
    for start in range(0, len(ids), _FEW_POSTS):
        some = ids.slice(start, _FEW_POSTS)
        accounts = some.filter(some.str.starts_with("did:"))
        barring.bar_ids(barring.shown_ids(some))
        erased += len(removal.withdraw(some.to_list(), accounts.to_list()))
    return erased


def _refuse_second_reading(file: InputFile, *, has_new_posts: bool) -> None:
    """Under another zone, date order or axes, a table's posts can change, and so seem new."""
    found = file.findings
    if not found.written_digest:
        return
    reading = file.time_zone + (
        f" with --date-order {found.date_order}" if found.date_order else ""
    )
    reading += " and swapped axes" if found.has_swapped_axes else ""
    first, _ = ImportedFile.objects.get_or_create(
        digest=found.written_digest, defaults={"reading": reading, "outcome": found.read_digest}
    )
    if has_new_posts and first.reading != reading and first.outcome != found.read_digest:
        raise file.error(
            f"already imported with its times read in {first.reading}; reading them in {reading} "
            "would store its posts twice. To start again, use a new EVENTSITE_HOME"
        )
