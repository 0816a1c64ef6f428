from argparse import ArgumentParser
from typing import Any

from detection.core.errors import UserError
from eventsite.management.base import DatabaseCommand
from summaries.models import Feed


class Command(DatabaseCommand):
    help = "List the feeds that `serve` polls. Add one with `import_news URL --follow`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove", metavar="URL", help="stop polling it; its articles stay")

    def handle(self, **options: Any) -> None:
        if (url := options["remove"]) and not Feed.objects.filter(url=url).delete()[0]:
            raise UserError(f"{url}: not a saved feed")
        for feed in Feed.objects.order_by("url"):
            polled = f"{feed.polled_at:%Y-%m-%dT%H:%M:%SZ}"
            self.stdout.write(f"{feed.url}\t{polled}\t{feed.error or 'ok'}")
