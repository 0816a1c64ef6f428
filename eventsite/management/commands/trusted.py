from argparse import ArgumentParser
from typing import Any

from detection.core.errors import printable
from detection.models import TrustedSource
from detection.pipelines.review import trusted_sources
from eventsite.management.base import DatabaseCommand, say


class Command(DatabaseCommand):
    help = "List or change the trusted sources, whose word is enough for an outbreak."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--add", metavar="WEBSITE|@ACCOUNT", help="trust it, or change it")
        parser.add_argument("--name", default="", help="what pages call it")
        parser.add_argument("--link", default="", metavar="URL", help="where its name leads")
        parser.add_argument("--official", action="store_true", help="it is an agency, not news")
        parser.add_argument("--remove", metavar="WEBSITE|@ACCOUNT", help="stop trusting it")

    def handle(self, **options: Any) -> None:
        if options["add"] is not None:
            kind = TrustedSource.Kind.OFFICIAL if options["official"] else TrustedSource.Kind.NEWS
            name, link = options["name"], options["link"]
            trusted_sources.trust(options["add"], name=name, link=link, kind=kind)
        if options["remove"] is not None:
            trusted_sources.distrust(options["remove"])
        sources = TrustedSource.objects.order_by("address")
        for row in sources.values_list("address", "kind", "name", "link"):
            self.stdout.write("\t".join(map(printable, row)))
        if not sources:
            say("No source is trusted. Try `eventsite trusted --add who.int --official`.")
