import os
import signal
import sys
import threading
from typing import Any

from detection.models.source import Source
from detection.pipelines.live.collector import Pace
from detection.pipelines.live.running import run_collectors
from eventsite.management.base import DatabaseCommand, say
from eventsite.monitoring import heartbeat


class Command(DatabaseCommand):
    help = "Run every enabled collector until stopped, following changes. `serve` does this too."
    takes_real_data = True

    def handle(self, **options: Any) -> None:
        if sys.stdin and sys.stdin.isatty():
            names = ", ".join(map(str, Source.objects.enabled()))
            say(f"Collecting: {names}." if names else "Waiting for `eventsite collectors add`.")
        # Each delivery is one transaction, so there is nothing to finish.
        for ending in (signal.SIGTERM, signal.SIGINT):
            signal.signal(ending, lambda *_: os._exit(0))
        run_collectors(threading.Event(), Pace(), on_tick=lambda: heartbeat.touch("collector"))
