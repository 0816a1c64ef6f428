"""A Celery worker or beat that ends when `serve` does, even if `serve` is killed."""

import os
import sys
import threading
import warnings

from celery.exceptions import SecurityWarning

from eventsite.celery import app


def _end_with_parent() -> None:
    """The parent holds the other end of standard input. Tasks are transactions, safe to cut."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    # The worker runs as whoever ran `serve`, and accepts only JSON.
    warnings.simplefilter("ignore", SecurityWarning)
    app.start(["--quiet", *sys.argv[1:]])
