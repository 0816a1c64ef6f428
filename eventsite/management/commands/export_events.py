import sys
from argparse import ArgumentParser
from typing import Any

from detection.core.errors import UserError
from detection.models import Event
from eventsite.events import exports
from eventsite.events.thresholds import current_method
from eventsite.management.base import DatabaseCommand
from summaries.pipelines.summarise import summarise_other_alarms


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
        if options["all_alarms"]:
            summarise_other_alarms(
                current_method()
            )  # `analyse` leaves these until they are wanted.
        events = Event.objects.alarms() if options["all_alarms"] else Event.objects.events()
        exports.write_events(events, options["format"], sys.stdout.buffer)
