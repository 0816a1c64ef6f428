import sys
from argparse import ArgumentParser
from typing import Any

import polars as pl

from detection.core import ears
from detection.core.count_table import score_table
from detection.sources.counts import read_counts
from eventsite.management.base import PlainCommand, add_reading_options, input_file
from eventsite.spreadsheets import write_csv


class Command(PlainCommand):
    help = "Score a CSV of series,day,count with EARS. A missing day is a gap, not a zero."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--detector", choices=ears.DETECTORS, default="c2")
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        counts = read_counts(input_file(options["file"], options))
        scores = score_table(counts, ears.DETECTORS[options["detector"]])
        shown = counts.drop("step")
        if (shown["count"] % 1 == 0).all():
            shown = shown.with_columns(pl.col("count").cast(pl.Int64))
        write_csv(shown.hstack(scores.with_columns(pl.col(pl.Float64).round(8))), sys.stdout.buffer)
