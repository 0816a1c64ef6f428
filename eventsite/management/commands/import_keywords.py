from argparse import ArgumentParser
from typing import Any

from detection.core.errors import UserError
from detection.pipelines.keywords.keyword_groups import FilterChoice, add_shipped
from eventsite.management import steps
from eventsite.management.base import (
    DatabaseCommand,
    add_reading_options,
    input_file,
    say,
    side_file,
)


class Command(DatabaseCommand):
    help = "Store keyword groups (type,group,alias), and match the stored posts against them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        what = parser.add_mutually_exclusive_group(required=True)
        what.add_argument("file", metavar="FILE", nargs="?")
        what.add_argument(
            "--shipped", action="store_true", help="add the shipped groups and aliases to your own"
        )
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
        if options["shipped"]:
            if options["replace"] or options["filter"]:
                raise UserError("--replace and --filter are for a FILE, not for --shipped")
            say(f"Keyword groups added or changed: {add_shipped(user_id=None):,}.")
            return
        named: dict[str | None, FilterChoice] = {None: "as is", "none": None, "illness": "illness"}
        choice = options["filter"]
        steps.import_keywords(
            input_file(options["file"], options),
            noise_filter=named[choice] if choice in named else side_file(choice, options),
            replace=options["replace"],
        )
