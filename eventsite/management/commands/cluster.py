import sys
from argparse import ArgumentParser
from typing import Any

import polars as pl
from django.conf import settings

from detection.core.topics.texts import cluster_texts
from detection.pipelines.db.read_ahead import work_beside
from detection.sources.gazetteer import world
from detection.sources.texts import read_texts
from eventsite.events.spreadsheets import write_csv
from eventsite.management.base import PlainCommand, add_reading_options, input_file


class Command(PlainCommand):
    help = (
        "Print the topic of each row of a table with a text column, or nothing if it is in none. "
        "Without a created_at column, the order of the rows is that of the stream."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        posts = read_texts(input_file(options["file"], options), "created_at")
        topics = cluster_texts(
            posts["text"],
            posts["created_at"],
            world(),
            is_best=settings.METHOD.is_best,
            each=work_beside,
        )
        # An empty text is written in quotes, where a null would leave a line that readers skip.
        write_csv(pl.DataFrame({"topic": topics.cast(pl.String).fill_null("")}), sys.stdout.buffer)
