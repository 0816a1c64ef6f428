import sys
from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from detection.core.errors import UserError
from eventsite.briefing import document
from eventsite.briefing.contents import brief
from eventsite.briefing.period import PeriodForm
from eventsite.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Write the briefing to standard output, as one HTML file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--since", metavar="DAY", help="the first day (default: the last)")
        parser.add_argument(
            "--until", metavar="DAY", help="the last day (default: the last stored)"
        )

    def handle(self, **options: Any) -> None:
        form, now = PeriodForm(options), timezone.now()
        for name, errors in form.errors.items():
            raise UserError(f"--{name}: {errors[0]} Days are written as 2021-03-21.")
        sys.stdout.buffer.write(document.as_file(brief(form.period(now), now=now)).encode())
