"""A job's upload, as a file to read."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from django.conf import settings

from detection.sources.files import scratch
from detection.sources.files.input_file import InputFile
from eventsite.models.job import Job, JobChunk


@contextmanager
def copied(job: Job) -> Iterator[InputFile]:
    with scratch.empty() as path:
        with path.open("wb") as copy:
            copy.writelines(job.attached(JobChunk.Role.UPLOAD))
        yield read_with(
            InputFile(path, time_zone=settings.TIME_ZONE, shown_as=job.subject), job.options
        )


def read_with(file: InputFile, options: Mapping[str, Any]) -> InputFile:
    return replace(
        file.unwatched(),
        encoding=options.get("encoding") or "utf-8",
        date_order=options.get("date_order") or None,
        axes=options.get("axes") or None,
        columns=options.get("columns") or {},
    )
