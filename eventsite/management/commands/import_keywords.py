from argparse import ArgumentParser
from typing import Any

from detection.pipelines.keywords.keyword_groups import FilterChoice
from eventsite.management import steps
from eventsite.management.base import DatabaseCommand, add_reading_options, input_file, side_file


class Command(DatabaseCommand):
    help = "Store keyword groups (type,group,alias), and match the stored posts against them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE")
        parser.add_argument(
            "--filter",
            metavar="illness|none|EXAMPLES",
            help="the filter for the file's event types; EXAMPLES is a CSV of text,keep",
        )
        parser.add_argument(
            "--replace", action="store_true", help="stop watching groups that are not in the file"
        )
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        named: dict[str | None, FilterChoice] = {None: "as is", "none": None, "illness": "illness"}
        choice = options["filter"]
        steps.import_keywords(
            input_file(options["file"], options),
            noise_filter=named[choice] if choice in named else side_file(choice, options),
            replace=options["replace"],
        )
