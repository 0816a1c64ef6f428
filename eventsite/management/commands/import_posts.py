from argparse import ArgumentParser
from typing import Any

from eventsite.management import steps
from eventsite.management.base import DatabaseCommand, add_reading_options, input_file


class Command(DatabaseCommand):
    help = "Store posts from CSV or JSON Lines files, gzipped or not. Repeating it changes nothing."
    takes_real_data = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE")
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        for name in options["files"]:
            steps.import_posts(input_file(name, options))
