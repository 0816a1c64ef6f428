"""Importing a file, a folder or a zip of posts."""

from dataclasses import asdict, dataclass, field
from datetime import date, datetime

import polars as pl

from detection.core.languages import shares
from detection.models import Import, ImportedFile
from detection.models.day import local_days
from detection.pipelines.db.locks import Lock, locked
from detection.pipelines.db.read_ahead import gathered
from detection.pipelines.imports import file_sources, records
from detection.pipelines.keywords.keyword_groups import awaits_shipped
from detection.pipelines.posts import barring, rejected_files, removal
from detection.pipelines.posts.ingest import ImportReport, ingest
from detection.sources.files.input_file import InputFile
from detection.sources.posts.post_files import Contents, OnRejected, good_posts

# Smaller batches, as a folder of small files gives, are stored together.
_FEW_POSTS = 50_000


@dataclass
class FileReport(ImportReport):
    import_id: int = 0
    rejected: int = 0
    withdrawn: int = 0  # Stored posts that were erased, since a file deletes them.
    notes: list[str] = field(default_factory=list)  # On its source.
    languages: list[shares.Share] = field(default_factory=list)  # Of the stored posts.
    contents: Contents = field(default_factory=Contents)


def import_posts(
    source: InputFile,
    *,
    now: datetime,
    on_rejected: OnRejected,
    person: str = "",
    source_name: str | None = None,
) -> FileReport:
    """Store the new posts and their matches: all of them or, if a file cannot be read, none.

    With no `source_name`, a file that is plainly of another collection is kept apart.
    `on_rejected` is called in another thread.
    """
    contents, sample = Contents(), shares.Sample()
    runs = gathered(good_posts(source, contents, on_rejected, now=now), len, _FEW_POSTS)
    with (
        locked(Lock.POSTS),
        records.recording(Import.Kind.POSTS, source.name, person=person, now=now) as record,
    ):
        record.loaded_groups = awaits_shipped()
        file_sources.name_source(record, source_name)
        author_key = barring.hashing_key()
        history, days = file_sources.History.load(), set[date]()

        def note(posts: pl.DataFrame) -> None:
            days.update(local_days(posts["created_at"]).unique())
            sample.add(posts)

        report = ingest(
            (barring.identified(pl.concat(run, rechunk=True), author_key) for run in runs),
            record=record,
            on_stored=note,
        )
        counts, notes = asdict(report), []
        record.stored, record.repeated = counts["stored"], counts["repeated"]
        record.rejected = contents.rejected
        if source_name is None:
            originals = report.stored - report.retweets
            notes = file_sources.judge(record, history, originals, report.matches, days)
        notes += file_sources.keep_apart(record)
        notices = [f.findings.withdrawn for f in contents.files if f.findings.withdrawn is not None]
        if not contents.accepted and not notices:
            raise source.error(why_no_posts(contents))
        for file in contents.files:
            _refuse_second_reading(file, record, has_new_posts=counts["stored"] > 0)
        withdrawn = sum(map(_withdraw, notices))
        if contents.rejected or notices:
            rejected_files.drop_erased()
    return FileReport(
        **counts,
        import_id=record.id,
        notes=notes,
        rejected=contents.rejected,
        withdrawn=withdrawn,
        languages=shares.shares(sample.posts),
        contents=contents,
    )


def why_no_posts(contents: Contents) -> str:
    if contents.rejected:
        return "every row was rejected"
    return "no posts in it" + "".join(f" ({cause})" for cause in contents.passed_over[:1])


def _withdraw(ids: pl.Series) -> int:
    """Erase what earlier files stored under these ids, and keep it out of later ones."""
    erased = 0
    for start in range(0, len(ids), _FEW_POSTS):
        some = ids.slice(start, _FEW_POSTS)
        accounts = barring.digests(some.filter(some.str.starts_with("did:")))
        barring.bar_ids(barring.shown_ids(some))
        erased += len(removal.withdraw(some.to_list(), accounts.to_list()))
    return erased


def _refuse_second_reading(file: InputFile, record: Import, *, has_new_posts: bool) -> None:
    """Under another zone, date order or axes, a table's posts can change, and so seem new."""
    found = file.findings
    if not found.written_digest:
        return
    reading = file.time_zone + (
        f" with --date-order {found.date_order}" if found.date_order else ""
    )
    reading += " and swapped axes" if found.has_swapped_axes else ""
    first, _ = ImportedFile.objects.get_or_create(
        digest=found.written_digest,
        defaults={"reading": reading, "outcome": found.read_digest, "record": record},
    )
    way_out = (
        f"run undo_import {first.record_id}" if first.record_id else "use a new EVENTSITE_HOME"
    )
    if has_new_posts and first.reading != reading and first.outcome != found.read_digest:
        raise file.error(
            f"already imported with its times read in {first.reading}; reading them in {reading} "
            f"would store its posts twice. To start again, {way_out}"
        )
