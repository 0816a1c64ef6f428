from argparse import ArgumentParser
from typing import Any

from detection.core.errors import UserError
from eventsite.management import steps
from eventsite.management.base import DatabaseCommand, add_reading_options, news_source
from summaries.pipelines.news import polling


class Command(DatabaseCommand):
    help = "Store articles from CSV files, or from RSS or Atom files and addresses."
    takes_real_data = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("sources", nargs="+", metavar="FILE_OR_URL")
        parser.add_argument(
            "--follow", action="store_true", help="save the addresses, for `serve` to poll"
        )
        parser.add_argument(
            "--watch", action="store_true", help="let the articles raise events, not only explain"
        )
        parser.add_argument(
            "--trusted", action="store_true", help="list their outlets as trusted sources"
        )
        add_reading_options(parser)

    def handle(self, **options: Any) -> None:
        for name in options["sources"]:
            source = news_source(name, options)
            if options["follow"] and not isinstance(source, str):
                raise UserError(f"{name}: only an http(s) address can be followed")
            steps.import_news(source, watch=options["watch"], trusted=options["trusted"])
            if options["follow"]:
                polling.follow(name, watch=options["watch"])
