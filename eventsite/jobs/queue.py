"""Handing a job to the workers."""

from contextlib import suppress
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from eventsite.celery import app
from eventsite.models.job import Job, JobChunk, JobQuerySet

PREVIEW_LASTS = timedelta(hours=1)


def start(
    kind: Job.Kind,
    user: User,
    *,
    subject: str = "",
    upload: "UploadedFile[bytes] | None" = None,
    state: Job.State = Job.State.WAITING,
    **options: object,
) -> Job:
    """A job in the state `PREVIEW` waits for `confirm`."""
    with transaction.atomic():
        job = Job.objects.create(
            kind=kind,
            state=state,
            user=user,
            created_at=timezone.now(),
            subject=(upload and upload.name) or subject,
            options=options,
        )
        if upload:
            job.attach(JobChunk.Role.UPLOAD, upload.chunks(JobChunk.BYTES))
    transaction.on_commit(_wake_a_worker)
    return job


def confirm(job: Job, options: dict[str, object]) -> None:
    """Let a previewed upload be imported. Of two people who do so at once, the first counts."""
    Job.objects.previews().filter(id=job.id).update(state=Job.State.WAITING, options=options)
    transaction.on_commit(_wake_a_worker)


def discard(jobs: JobQuerySet) -> None:
    """Delete those of these jobs that are still previews, and their files."""
    with transaction.atomic():
        ids = list(jobs.previews().select_for_update().values_list("id", flat=True))
        JobChunk.objects.filter(job__in=ids).delete()  # In one statement, which loads no file.
        Job.objects.filter(id__in=ids).delete()


def discard_abandoned(*, now: datetime) -> None:
    discard(Job.objects.filter(created_at__lt=now - PREVIEW_LASTS))


def _wake_a_worker() -> None:
    # The row is the job. If the broker is down, beat finds it once the broker is back.
    with suppress(OperationalError):
        app.send_task("eventsite.tasks.run_jobs", retry=False)
