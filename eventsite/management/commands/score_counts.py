import sys
from argparse import ArgumentParser
from typing import Any

import polars as pl
from django.conf import settings

from detection.core.alarms.count_table import DETECTORS, score_table, why_unscored
from detection.sources.count_periods import unit_of
from detection.sources.counts import gap_notes, read_counts
from detection.sources.holidays import holidays_of
from eventsite.events.spreadsheets import write_csv
from eventsite.management.base import (
    PlainCommand,
    add_reading_options,
    add_weeks_option,
    input_file,
    say,
)


class Command(PlainCommand):
    help = "Score a table of counts, long or wide, by hour, day or week. A missing row is a gap."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--detector", choices=DETECTORS, default="calibrated")
        parser.add_argument("--holidays", metavar="COUNTRY", help="such as PT or GB-SCT")
        add_weeks_option(parser)
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        counts = read_counts(input_file(options["file"], options), options["weeks"])
        detector, workload = options["detector"], settings.METHOD.false_events_per_month
        holidays = None
        if options["holidays"] and len(counts) and "hour" not in counts.columns:
            days = counts["step"].cast(pl.Date).sort()
            holidays = holidays_of(options["holidays"].split(","), days[0], days[-1])
        scores = score_table(counts, detector, workload, holidays)
        for note in gap_notes(counts):
            say(note)
        if not scores["score"].count():
            say(f"No row has a score. {why_unscored(counts, detector)}")
        shown = counts.select("series", unit_of(counts), "count")
        if (shown["count"] % 1 == 0).all():
            shown = shown.with_columns(pl.col("count").cast(pl.Int64))
        write_csv(shown.hstack(scores.with_columns(pl.col(pl.Float64).round(8))), sys.stdout.buffer)
