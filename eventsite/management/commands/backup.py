from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from detection.core.errors import UserError
from detection.models import Day, Event
from eventsite.management.base import DatabaseCommand, say
from eventsite.storage import backups


class Command(DatabaseCommand):
    help = "Write everything stored to one new file. The site can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, **options: Any) -> None:
        if settings.DEMO:
            raise UserError("the demo's data is simulated, and is not backed up")
        path = options["file"]
        backups.write(path)
        held = f"{Day.objects.count():,} days and {Event.objects.events().count():,} events"
        say(f"{path}: {held}, in {path.stat().st_size / 1e6:,.1f} MB. It holds posts and secrets.")
