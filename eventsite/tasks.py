"""Celery tasks. Each reads the clock and sets the retry policy."""

import threading
from typing import Any

from celery.signals import (
    after_task_publish,
    beat_init,
    heartbeat_sent,
    setup_logging,
    worker_ready,
)
from django.db import OperationalError
from django.utils import timezone

from detection.pipelines.db.locks import held_unless_awaited, holders
from detection.pipelines.db.standing_by import stand_by
from eventsite import cycle, locks
from eventsite.celery import app
from eventsite.jobs import runner
from eventsite.monitoring import heartbeat
from eventsite.notifications import stage
from eventsite.privacy import retention


@app.task(autoretry_for=(OperationalError,), retry_backoff=True)
def run_daily_cycle() -> None:
    with held_unless_awaited(locks.CYCLE) as is_needed:
        if is_needed:
            cycle.run_routine(now=timezone.now()).raise_first()


@app.task
def look_for_posts() -> None:
    """Run the cycle at once if posts have come. Otherwise this costs three small queries."""
    if cycle.has_new_posts() and not holders(locks.CYCLE):
        run_daily_cycle.delay()


@app.task(autoretry_for=(OperationalError,), retry_backoff=True)
def poll_feeds() -> None:
    cycle.poll_feeds(now=timezone.now())
    run_daily_cycle.delay()


@app.task(autoretry_for=(OperationalError,), retry_backoff=True)
def run_jobs() -> None:
    with held_unless_awaited(locks.JOBS) as is_needed:
        if is_needed:
            runner.run_jobs()


@app.task
def purge_old_posts() -> None:
    with held_unless_awaited(locks.PURGE) as is_needed:
        if is_needed:
            retention.purge_due(now=timezone.now())


@app.task
def send_notices() -> None:
    stage.watch(now=timezone.now())


@worker_ready.connect
def _take_pieces(**kwargs: Any) -> None:
    threading.Thread(target=stand_by, args=[threading.Event()], daemon=True).start()


@beat_init.connect
def catch_up(**kwargs: Any) -> None:
    """Beat's first tick is a whole interval away; do the missed days at once."""
    after_task_publish.connect(_beat_is_alive)
    for entry in app.conf.beat_schedule.values():
        app.send_task(entry["task"], **entry["options"])


def _beat_is_alive(**kwargs: Any) -> None:
    heartbeat.touch("beat")


@heartbeat_sent.connect
def _worker_is_alive(**kwargs: Any) -> None:
    heartbeat.touch("worker")


@setup_logging.connect
def _leave_logging_to_django(**kwargs: Any) -> None:
    """Celery sets up no logging of its own if this signal has a receiver."""
