"""Gathering a pipeline's batches, and overlapping its steps."""

from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


def read_ahead(items: Iterator[T]) -> Generator[T]:
    """Yield the items, making the next in a thread while the caller uses this one.

    Making them must not touch the database, whose connection belongs to the caller's thread.
    """
    with ThreadPoolExecutor(1) as thread:
        upcoming = thread.submit(next, items, None)
        while (item := upcoming.result()) is not None:
            upcoming = thread.submit(next, items, None)
            yield item


def work_beside(work: Callable[[T], U], items: Iterable[T]) -> Generator[U]:
    """Yield `work` of each item, doing it in a thread while the caller's thread gets the next.

    So the items may come from the database, and the work must not touch it.
    """
    with ThreadPoolExecutor(1) as thread:
        under_way = None
        for item in items:
            finishing, under_way = under_way, thread.submit(work, item)
            if finishing:
                yield finishing.result()
        if under_way:
            yield under_way.result()


def gathered(items: Iterable[T], size_of: Callable[[T], int], least: int) -> Iterator[list[T]]:
    """Yield runs of the items, each ending once their sizes add up to `least`."""
    run: list[T] = []
    size = 0
    for item in items:
        run.append(item)
        if (size := size + size_of(item)) >= least:
            yield run
            run, size = [], 0
    if run:
        yield run
