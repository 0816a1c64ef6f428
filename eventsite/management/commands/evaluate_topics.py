import sys
from argparse import ArgumentParser
from typing import Any

import polars as pl
from django.conf import settings

from detection.core.errors import UserError
from detection.sources.texts import read_texts
from eventsite.events.spreadsheets import write_csv
from eventsite.management.base import PlainCommand, add_reading_options, input_file, side_file


class Command(PlainCommand):
    help = (
        "Print Precision@K and NDCG of each hour's ranking of topics, beside two other methods. "
        "Without EVENTS, it uses your team's labels of the stored topics."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "events",
            nargs="?",
            metavar="EVENTS",
            help="posts to construct a stream from: created_at, text, and truth, the event's name",
        )
        parser.add_argument("--chatter", metavar="FILE", help="texts to put among the events")
        parser.add_argument("--seed", type=int, default=0, help="of the constructed stream")
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        from eventsite.events import thresholds
        from eventsite.lab.topics import constructed, evaluation
        from eventsite.storage import database

        if options["events"]:
            stream = constructed.construct(*_read(options), seed=abs(options["seed"]))
            table = evaluation.on_stream(stream, settings.METHOD)
        elif options["chatter"]:
            raise UserError("--chatter needs a file of events to go with it")
        else:
            database.prepare()
            table = evaluation.on_labels(thresholds.current_method())
        write_csv(table, sys.stdout.buffer)


def _read(options: dict[str, Any]) -> tuple[pl.DataFrame, pl.Series]:
    file = input_file(options["events"], options)
    events = read_texts(file, "created_at", "truth")
    for column in ("created_at", "truth"):
        if not events[column].count():
            raise file.error(f"no {column} column, or nothing in it")
    if not options["chatter"]:
        return events, events["text"].clear()
    return events, read_texts(side_file(options["chatter"], options))["text"]
