from typing import Any

from detection.models import AreaSet
from eventsite.management import steps
from eventsite.management.base import DatabaseCommand, say


class Command(DatabaseCommand):
    help = "Bring counts, alarms and summaries up to date for every stored day."

    def handle(self, **options: Any) -> None:
        steps.detect()
        if not AreaSet.objects.exists():
            say("There are no areas, so only Everywhere is watched. Run build_areas.")
