"""The posts in a file, a folder or a zip."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from datetime import datetime

import polars as pl

from detection.sources.files import members
from detection.sources.files.input_file import InputFile, OtherContentError
from detection.sources.posts.batch import read_posts
from detection.sources.tables import bad_rows

OnRejected = Callable[[str, pl.DataFrame], None]  # Is given a file's name and some bad rows.


@dataclass
class Contents:
    files: list[InputFile] = field(default_factory=list)  # Each has its `findings`.
    passed_over: list[str] = field(default_factory=list)  # For each other file, why.
    accepted: int = 0  # Rows, as are the rejected.
    rejected: int = 0


def good_posts(
    source: InputFile, contents: Contents, on_rejected: OnRejected, *, now: datetime
) -> Iterator[pl.DataFrame]:
    """Yield the good rows, in batches that are not empty."""
    for file, rows in read_all(source, contents, now=now):
        if len(bad := rows.drop_nulls("problem")):
            on_rejected(file.name, bad)
            contents.rejected += len(bad)
        if len(posts := bad_rows.good_rows(rows)):
            contents.accepted += len(posts)
            yield posts


def read_all(
    source: InputFile, contents: Contents, *, now: datetime
) -> Generator[tuple[InputFile, pl.DataFrame]]:
    """Yield each batch with its file. Among several files, one that holds no posts is no fault."""
    is_one_file = not members.is_container(source)
    for file in members.members(source):
        try:
            if not is_one_file and members.is_container(file):
                yield from read_all(file, contents, now=now)
                continue
            for batch in read_posts(file, now=now):
                yield file, batch
            contents.files.append(file)
        except OtherContentError as error:
            if is_one_file:
                raise
            contents.passed_over.append(str(error))
