"""The Celery application and its schedule."""

import os
import socket
import warnings

from celery import Celery
from celery.exceptions import SecurityWarning

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "eventsite.settings")

SECONDS_BETWEEN = {
    "look_for_posts": 10,
    "run_jobs": 60,
    "send_notices": 60,
    "run_daily_cycle": 5 * 60,
    "poll_feeds": 30 * 60,
    "purge_old_posts": 60 * 60,
}

app = Celery("eventsite", include=["eventsite.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.update(
    task_ignore_result=True,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    # Polars hangs in a forked child. Cycles, jobs and purges may take two threads each.
    worker_pool="threads",
    worker_concurrency=8,
    # A busy worker leaves what it cannot start to the others.
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    # Beat needs no memory, and clock changes cannot upset it: it asks often, by interval, and
    # each run does whatever is unfinished. A lost or expired message costs one interval.
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        name: {"task": f"eventsite.tasks.{name}", "schedule": every, "options": {"expires": every}}
        for name, every in SECONDS_BETWEEN.items()
    },
)


def run(part: str) -> None:
    """Run a `worker` or `beat` in this process, until a signal comes."""
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # The worker runs as whoever started it, and accepts only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    name = f"{os.getpid()}@{socket.gethostname()}"
    options = ["--without-gossip", "--without-mingle", "--hostname", name]
    app.start(["--quiet", part, *(options if part == "worker" else ())])
