import sys
from argparse import ArgumentParser
from typing import Any

import polars as pl
from django.conf import settings

from detection.core.alarms.count_table import DETECTORS, score_table
from detection.sources.counts import read_counts
from eventsite.events.spreadsheets import write_csv
from eventsite.management.base import PlainCommand, add_reading_options, input_file


class Command(PlainCommand):
    help = "Score a CSV of series,day,count (and total). A missing day is a gap, not a zero."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--detector", choices=DETECTORS, default="calibrated")
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        counts = read_counts(input_file(options["file"], options))
        scores = score_table(counts, options["detector"], settings.METHOD.false_events_per_month)
        shown = counts.drop("step", "total")
        if (shown["count"] % 1 == 0).all():
            shown = shown.with_columns(pl.col("count").cast(pl.Int64))
        write_csv(shown.hstack(scores.with_columns(pl.col(pl.Float64).round(8))), sys.stdout.buffer)
