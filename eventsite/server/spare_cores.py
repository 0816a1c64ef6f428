"""Putting a machine's other cores to a command's long work, when no worker is there to share it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Timer

import polars as pl
from django.conf import settings

from detection.models import Post
from detection.pipelines.db.pieces import other_workers
from eventsite.server import child

# A process takes a second to start, and about 500 MB.
_MOST_PROCESSES = 3
_WORTH_POSTS, _WORTH_SECONDS = 15_000, 0.5


@contextmanager
def standing_by() -> Iterator[None]:
    """Have processes take pieces meanwhile, unless there are few posts or it is soon over."""
    is_wanted = Post.objects.all()[_WORTH_POSTS:].exists() and not other_workers()
    with ExitStack() as children:

        def start() -> None:
            for _ in range(min(pl.thread_pool_size() - 1, _MOST_PROCESSES) * is_wanted):
                process = child.start("serve", "--only", "pieces", home=settings.HOME)
                children.callback(process.communicate)

        (timer := Timer(_WORTH_SECONDS, start)).start()
        try:
            yield
        finally:
            timer.cancel()
            timer.join()
