from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from detection.models import Day, Event, Installation
from eventsite.management.base import DatabaseCommand, say
from eventsite.server import site_lock
from eventsite.storage import backups


class Command(DatabaseCommand):
    help = "Fill an empty installation from a backup."
    takes_real_data = True

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, **options: Any) -> None:
        site_lock.refuse_if_held(settings.HOME, demo=False)
        backups.restore(options["file"])
        say(f"Restored {Day.objects.count():,} days and {Event.objects.events().count():,} events.")
        installation = Installation.load()
        for variable, then, now in (
            ("EVENTSITE_TIME_ZONE", installation.time_zone, settings.TIME_ZONE),
            ("EVENTSITE_METHOD", installation.method.get("name"), settings.METHOD.name),
        ):
            if then and then != now:
                say(f"Set {variable}={then}, as it was, or detection will redo every event.")
