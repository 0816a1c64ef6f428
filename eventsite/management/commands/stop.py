from typing import Any

from django.conf import settings

from eventsite.embedded import postgres, valkey
from eventsite.management.base import PlainCommand, say
from eventsite.server import site_lock


class Command(PlainCommand):
    help = "Stop this home's web site, its demo and the embedded servers. No data is lost."

    def handle(self, **options: Any) -> None:
        for demo in (False, True):
            site_lock.stop_holder(settings.HOME, demo=demo)
        valkey.stop(settings.HOME)
        postgres.stop(settings.HOME)
        say("Stopped.")
