"""Keeping a thread for each enabled collector, as the settings change."""

import threading
from collections.abc import Callable
from datetime import datetime

from django.db import Error as DatabaseError
from django.db import connection

from detection.models.source import AllowedHost, Source
from detection.pipelines.live.collector import Collector, Pace

# A collector is started again when any of these changes: its id, its settings, the allowed hosts.
_Setting = tuple[int, datetime, frozenset[str]]


def run_collectors(stop: threading.Event, pace: Pace, *, on_tick: Callable[[], None]) -> None:
    """Run until stopped. Each delivery is one transaction, so the process may end at any time."""
    running: dict[_Setting, Collector] = {}
    while not stop.is_set():
        try:
            wanted = _wanted()
        except DatabaseError:
            connection.close()
        else:
            for setting in running.keys() - wanted:
                running.pop(setting).stop.set()
            for setting in wanted - running.keys():
                running[setting] = Collector(setting[0], pace)
                threading.Thread(target=running[setting].run, daemon=True).start()
            on_tick()
        stop.wait(pace.look_for_changes)
    for collector in running.values():
        collector.stop.set()


def _wanted() -> set[_Setting]:
    hosts = AllowedHost.names()
    sources = Source.objects.enabled().exclude(kind=Source.Kind.API)
    return {(source.id, source.configured_at, hosts) for source in sources}
