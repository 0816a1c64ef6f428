from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from detection.pipelines.official.storing import store_counts
from detection.sources.counts import read_counts
from eventsite.management.base import (
    DatabaseCommand,
    add_reading_options,
    add_weeks_option,
    input_file,
    operator,
    say,
)


class Command(DatabaseCommand):
    help = "Store an agency's own series, by day or week. A later file revises earlier values."
    takes_real_data = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--name", default="", help="the series' name, or a prefix for several")
        parser.add_argument("--place", default="", help="an area, town, region or country")
        parser.add_argument("--group", default="", help="the keyword group to set beside it")
        add_weeks_option(parser)
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        file = input_file(options["file"], options)
        report = store_counts(
            read_counts(file, options["weeks"]),
            file.name,
            person=operator(),
            now=timezone.now(),
            **{name: options[name] for name in ("name", "place", "group")},
        )
        figures = (
            "{series:,} series. {stored:,} new, {revised:,} revised, {repeated:,} already known."
        )
        say(f"{file.name}: {figures.format(**vars(report))}")
        for note in [
            *report.notes,
            "Recent values may still be incomplete. Run detect to score them.",
        ]:
            say(f"  {note}")
