import sys
from argparse import ArgumentParser
from typing import Any

from detection.core.errors import UserError
from detection.models import Event
from eventsite.events import exports
from eventsite.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Write the events to standard output, oldest first."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", choices=exports.EVENT_WRITERS, default="json")
        parser.add_argument(
            "--all-alarms", action="store_true", help="include alarms that miss the event rule"
        )

    def handle(self, **options: Any) -> None:
        if options["format"] == "xlsx" and sys.stdout.isatty():
            raise UserError("send the workbook to a file: --format xlsx > events.xlsx")
        events = Event.objects.alarms() if options["all_alarms"] else Event.objects.events()
        exports.write_events(events, options["format"], sys.stdout.buffer)
