"""A Celery worker or beat that ends when `serve` does, even if `serve` is killed."""

import os
import sys
import threading

from eventsite.celery import app


def _end_with_parent() -> None:
    """The parent holds the other end of standard input. Tasks are transactions, safe to cut."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    app.start(["--quiet", *sys.argv[1:]])
