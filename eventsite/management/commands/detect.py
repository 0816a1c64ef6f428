from argparse import ArgumentParser
from typing import Any

from detection.models import Area
from eventsite import cycle
from eventsite.management import steps
from eventsite.management.base import DatabaseCommand, say


class Command(DatabaseCommand):
    help = "Bring counts, alarms, topics and summaries up to date for every stored day."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--only",
            nargs="+",
            choices=list(map(str, cycle.STAGES)),
            help="run these stages, and leave the others for later",
        )

    def handle(self, **options: Any) -> None:
        steps.detect(options["only"])
        if not Area.objects.on_map().exists():
            say("There are no areas, so only Everywhere is watched. Run build_areas.")
