"""Putting a machine's other cores to a command's long work, when no worker is there to share it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import polars as pl
from django.conf import settings

from detection.models import Day, Post
from detection.pipelines.db.pieces import other_workers
from eventsite.server import child

# A process takes seconds to start, and about 500 MB.
_MOST_PROCESSES = 3
_WORTH_DAYS, _WORTH_POSTS = 7, 15_000


@contextmanager
def standing_by() -> Iterator[None]:
    """Have processes take pieces meanwhile, if there is a history to go through."""
    is_long = (
        Day.objects.filter(is_stale=True).count() >= _WORTH_DAYS
        and Post.objects.all()[_WORTH_POSTS:].exists()
    )
    spare = min(pl.thread_pool_size() - 1, _MOST_PROCESSES)
    with ExitStack() as children:
        for _ in range(spare if is_long and not other_workers() else 0):
            process = child.start("serve", "--only", "pieces", home=settings.HOME)
            children.callback(process.communicate)
        yield
