import sys
from argparse import ArgumentParser
from typing import Any

import numpy as np
import polars as pl
from django.conf import settings

from detection.core.filters import linear
from detection.core.text.tokens import tokenise
from detection.pipelines.filters import classifiers, shipped_filters
from detection.sources.texts import read_texts
from eventsite.events.spreadsheets import write_csv
from eventsite.management.base import PlainCommand, add_reading_options, input_file

_BATCH_TEXTS = 20_000


class Command(PlainCommand):
    help = "Print keep (0 or 1) and score for each row of a CSV with text and, optionally, lang."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument("--filter", choices=shipped_filters.RECIPES, default="illness")
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        noise_filter = classifiers.shipped_filter(options["filter"], settings.METHOD)
        batches = read_texts(input_file(options["file"], options), "lang").iter_slices(_BATCH_TEXTS)
        scores = np.concatenate(
            [[], *(noise_filter.score(tokenise(b["text"]), b["lang"]) for b in batches)]
        )
        verdicts = {"keep": linear.keeps(scores).astype(int), "score": scores.round(6)}
        write_csv(pl.DataFrame(verdicts), sys.stdout.buffer)
