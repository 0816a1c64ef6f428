"""Running the waiting jobs in order. One whose worker died is simply run again."""

import logging
import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import polars as pl
from django.db import OperationalError, connection
from django.utils import timezone

from detection.core.areas.hulls import Density
from detection.core.errors import UserError
from detection.models import Area
from detection.pipelines.places import areas
from detection.sources.files import scratch
from detection.sources.files.input_file import Watcher
from eventsite import cycle
from eventsite.events.spreadsheets import BYTE_ORDER_MARK
from eventsite.imports.form_words import on_page
from eventsite.imports.rejected_rows import RejectedRows
from eventsite.jobs import queue, uploaded_file
from eventsite.jobs.work import WORK, Task
from eventsite.models.job import Job, JobChunk

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
_UNFINISHED = "events may be out of date: the details above the list of events say why"
_REASON_COLUMNS = ["file", "row", "line", "reason"]
_REASONS_A_CHUNK = 20_000
_PROGRESS_SECONDS = 0.5


def run_jobs() -> None:
    """Run every unfinished job, oldest first. The caller holds `locks.JOBS`."""
    queue.discard_abandoned(now=timezone.now())
    while job := Job.objects.unfinished().order_by("id").first():
        _run(job)


def _run(job: Job) -> None:
    job.attempts += 1
    job.save()
    try:
        if job.state != Job.State.DETECTING:
            _refuse_if_often_interrupted(job)
            _work(job)
        _follow_up(job)
        job.state = Job.State.DONE
    except OperationalError:
        raise
    except UserError as error:
        job.state, job.error = Job.State.FAILED, str(error)
    except Exception:
        logger.exception("Job %s failed", job.id)
        job.state, job.error = Job.State.FAILED, "an unexpected error; see the server's log"
    job.chunks.filter(role=JobChunk.Role.UPLOAD).delete()
    job.save()


def _refuse_if_often_interrupted(job: Job) -> None:
    if job.attempts > MAX_ATTEMPTS:
        raise UserError(f"it was interrupted {MAX_ATTEMPTS} times; see the server's log")


def _follow_up(job: Job) -> None:
    """Find events in what the job has stored. That stands even if this fails, so it only warns."""
    try:
        _refuse_if_often_interrupted(job)
        if job.kind == Job.Kind.POSTS and not Area.objects.on_map().exists():
            job.report["areas"] = len(areas.build_areas(Density(), now=timezone.now()))
            job.save()
    except OperationalError:
        raise
    except Exception:
        logger.exception("Job %s could not be followed up", job.id)
        has_failed = True
    else:
        has_failed = any(cycle.run_routine(now=timezone.now()).values())
    if has_failed and job.kind == Job.Kind.DETECT:
        raise UserError(_UNFINISHED)
    if has_failed:
        job.report.setdefault("notes", []).append(f"This was saved, but {_UNFINISHED}.")


def _work(job: Job) -> None:
    job.state = Job.State.WORKING
    job.save()
    with (
        uploaded_file.copied(job) as upload,
        scratch.empty() as rows,
        _reporting_progress(job) as watcher,
    ):
        rejected, file = RejectedRows(rows), replace(upload, watcher=watcher)
        try:
            job.report = WORK[Job.Kind(job.kind)](Task(job, file, rejected, timezone.now()))
        finally:
            if rejected.count:
                _keep_reasons(job, rejected)
    job.state = Job.State.DETECTING
    job.save()


def _keep_reasons(job: Job, rejected: RejectedRows) -> None:
    """Keep where each bad row is and why. The rows have authors and coordinates, and must go."""
    job.report["rejections"] = rejected.first_reasons
    job.chunks.filter(role=JobChunk.Role.REJECTED).delete()
    reasons = pl.read_csv(str(rejected.path), columns=_REASON_COLUMNS, infer_schema=False)
    reworded = {reason: on_page(reason) for reason in reasons["reason"].unique() if "--" in reason}
    reasons = reasons.with_columns(pl.col("reason").replace(reworded))
    job.attach(JobChunk.Role.REJECTED, [BYTE_ORDER_MARK + reasons.clear().write_csv().encode()])
    slices = reasons.iter_slices(_REASONS_A_CHUNK)
    job.attach(JobChunk.Role.REJECTED, (s.write_csv(include_header=False).encode() for s in slices))


@contextmanager
def _reporting_progress(job: Job) -> Iterator[Watcher]:
    """An import is one transaction, so a thread with its own connection reports on it."""
    shares, is_over = deque[float](maxlen=1), threading.Event()

    def report() -> None:
        while not is_over.wait(_PROGRESS_SECONDS):
            if shares:
                Job.objects.filter(id=job.id).update(progress=shares.pop())
        connection.close()

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        yield shares.append
    finally:
        is_over.set()
        reporter.join()
