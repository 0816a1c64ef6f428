"""The Celery application and its schedule."""

import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eventsite.settings")

CYCLE_SECONDS = 5 * 60
POLL_SECONDS = 30 * 60

app = Celery("eventsite", include=["eventsite.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # Polars hangs in a forked child.
    worker_pool="threads",
    worker_concurrency=2,
    worker_hijack_root_logger=False,
    # Beat needs no memory, and clock changes cannot upset it: it asks often, by interval, and
    # each run does whatever is unfinished. A lost or expired message costs one interval.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        name: {"task": f"eventsite.tasks.{name}", "schedule": every, "options": {"expires": every}}
        for name, every in (("poll_feeds", POLL_SECONDS), ("run_daily_cycle", CYCLE_SECONDS))
    },
)
