"""The steps that `analyse` and the demo share with the single commands: run, then report.

A step imports what only it needs, so that every command starts quickly.
"""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from detection.core.areas.hulls import Density
from detection.core.errors import printable
from detection.core.languages import shares
from detection.models import Area, Day, Event, KeywordGroup
from detection.pipelines.keywords import keyword_groups
from detection.pipelines.places import areas
from detection.pipelines.posts import importing
from detection.sources.files.input_file import InputFile
from eventsite.events.thresholds import current_method
from eventsite.imports.import_preview import remarks
from eventsite.imports.rejected_rows import RejectedRows
from eventsite.management.base import counted, operator, say, with_progress
from eventsite.server import spare_cores

_SHOWN_NAMES = 3


def import_posts(
    *files: InputFile, rejected_path: Path | None = None, source: str | None = None
) -> None:
    """Import each file, folder or zip by itself. Their bad rows all go to one file."""
    name = f"{timezone.localtime():%Y-%m-%d_%H%M%S}_{os.getpid()}.csv"
    had_keywords = not keyword_groups.awaits_shipped()
    with reported(RejectedRows(rejected_path or settings.HOME / "rejected" / name)) as rejected:
        for file in files:
            with with_progress(file) as followed:
                report = importing.import_posts(
                    followed,
                    now=timezone.now(),
                    on_rejected=rejected.add,
                    person=operator(),
                    source_name=source,
                )
            say(
                "\n  ".join(
                    [
                        printable(f"{file.name}: ") + _counts(report),
                        *report.notes,
                        *remarks(report.contents),
                    ]
                )
            )
    if not had_keywords and (shipped := KeywordGroup.objects.watched().count()):
        say(
            f"Watching the {shipped} shipped groups of symptom, emotion and disease keywords. "
            "For your own, see import_keywords."
        )


@contextmanager
def reported(rejected: RejectedRows) -> Iterator[RejectedRows]:
    """Afterwards, even after a failure, say why the first rows were rejected and where all are."""
    try:
        yield rejected
    finally:
        for reason in rejected.first_reasons:
            say(reason)
        if rejected.count and rejected.path:
            say(f"Each rejected row is in {rejected.path}, with its reason.")
        elif rejected.count > len(rejected.first_reasons):
            say("To see every rejected row, add --rejected FILE.")


def _counts(report: importing.FileReport) -> str:
    counts = "{stored:,} posts stored, {repeated:,} already known, {rejected:,} rejected."
    if report.stored:
        counts += (
            "\n  Keyword matches: {matches:,}, of which a filter dropped {dropped:,}. "
            "Not placed: {unlocated:,}. Retweets, not counted: {retweets:,}."
        )
    if report.languages:
        counts += f"\n  {shares.note(report.languages)}"
    if report.erased:
        counts += "\n  Left out because they were erased: {erased:,}."
    if report.expired:
        counts += "\n  Left out because their days were purged: {expired:,}."
    if report.withdrawn:
        counts += "\n  Stored posts erased because it deletes them: {withdrawn:,}."
    if report.stored:
        counts += "\n  To take it back: undo_import {import_id}"
    return counts.format(**vars(report))


def import_keywords(
    file: InputFile, *, noise_filter: keyword_groups.FilterChoice = "as is", replace: bool = False
) -> None:
    report = keyword_groups.import_keywords(file, noise_filter=noise_filter, replace=replace)
    groups = counted(report.read, "keyword group")
    dropped = f"; {report.dropped} others dropped" if report.dropped else ""
    say(f"{file.name}: {groups}, {report.changed} new or changed{dropped}.")


def import_news(source: InputFile | str, *, watch: bool = False, trusted: bool = False) -> None:
    from summaries.pipelines.news import articles

    use = articles.Use(watch, trusted)
    if isinstance(source, str):
        name, report = (
            source,
            articles.import_url(
                source, now=timezone.now(), on_rejection=say, person=operator(), use=use
            ),
        )
    else:
        with with_progress(source) as followed:
            report = articles.import_file(
                followed, now=timezone.now(), on_rejection=say, person=operator(), use=use
            )
        name = source.name
    counts = "{stored:,} articles stored, {repeated:,} already known, {rejected:,} rejected."
    say(f"{name}: {counts.format(**asdict(report))}")


def import_areas(file: InputFile, **choices: str | None) -> areas.AreaReport:
    report = areas.import_areas(file, **choices, now=timezone.now())
    examples = ", ".join(area.name for area in report.areas[:_SHOWN_NAMES])
    naming = f"named by {report.name_field}" if report.name_field else "numbered"
    counts = f"{len(report.areas):,} areas from {report.features:,} features, {naming}: {examples}"
    say(printable(f"{file.name}: {counts}{', ...' if len(report.areas) > _SHOWN_NAMES else '.'}"))
    if report.mended or report.skipped:
        say(f"  Invalid shapes mended: {report.mended:,}. Not polygons: {report.skipped:,}.")
    if parts := sum(area.is_part_of_town for area in report.areas):
        say(f"  {parts:,} are small parts of a town: posts placed only in that town land in none.")
    if not report.is_new:
        say("  These areas were already in use.")
    return report


def build_areas(density: Density) -> list[Area]:
    built = areas.build_areas(density, now=timezone.now())
    if built:
        busiest = ", ".join(area.name for area in built[:5])
        say(f"{counted(len(built), 'area')} built, the busiest {busiest}.")
    else:
        say(f"No areas built: nowhere has enough located posts within {density.eps_km:g} km.")
    return built


def detect(only: Sequence[str] | None = None) -> None:
    from eventsite import cycle

    with spare_cores.standing_by():
        cycle.run_daily(now=timezone.now(), only=only).raise_first()
    days, events = Day.objects.count(), counted(Event.objects.events().count(), "event")
    alarms = counted(Event.objects.alarms().count(), "alarm")
    say(f"{events} among {alarms}, in {counted(days, 'collected day')}.")
    if (days or not Event.objects.outbreaks().exists()) and days < (
        needed := current_method().history_days
    ):
        say(f"That is too little history for keyword alarms: the first can come on day {needed}.")
