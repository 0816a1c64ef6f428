"""Celery tasks. Each reads the clock and sets the retry policy."""

from typing import Any

from celery.signals import beat_init
from django.db import OperationalError
from django.utils import timezone

from eventsite import cycle
from eventsite.celery import app


@app.task(autoretry_for=(OperationalError,), retry_backoff=True)
def run_daily_cycle() -> None:
    cycle.run_daily(now=timezone.now())


@app.task(autoretry_for=(OperationalError,), retry_backoff=True)
def poll_feeds() -> None:
    cycle.poll_feeds(now=timezone.now())
    run_daily_cycle.delay()


@beat_init.connect
def catch_up(**kwargs: Any) -> None:
    """Beat's first tick is a whole interval away; do the missed days at once."""
    run_daily_cycle.delay()
    poll_feeds.delay()
