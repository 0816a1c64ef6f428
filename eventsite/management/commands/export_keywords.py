import sys
from typing import Any

from eventsite.events import exports
from eventsite.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Write the keywords to standard output, as CSV that import_keywords reads."

    def handle(self, **options: Any) -> None:
        exports.write_keywords(sys.stdout.buffer)
