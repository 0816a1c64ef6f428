import sys
from typing import Any

from detection.pipelines.live import receiving
from eventsite.events import exports
from eventsite.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Write the posts to standard output, as CSV that import_posts reads."

    def handle(self, **options: Any) -> None:
        receiving.store_waiting()
        exports.write_posts(sys.stdout.buffer)
