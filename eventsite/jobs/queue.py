"""Handing a job to the workers."""

from contextlib import suppress

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from eventsite.celery import app
from eventsite.models.job import Job, JobChunk


def start(
    kind: Job.Kind,
    user: User,
    *,
    subject: str = "",
    upload: "UploadedFile[bytes] | None" = None,
    **options: object,
) -> Job:
    with transaction.atomic():
        job = Job.objects.create(
            kind=kind,
            user=user,
            created_at=timezone.now(),
            subject=(upload and upload.name) or subject,
            options=options,
        )
        if upload:
            job.attach(JobChunk.Role.UPLOAD, upload.chunks(JobChunk.BYTES))
    transaction.on_commit(_wake_a_worker)
    return job


def _wake_a_worker() -> None:
    # The row is the job. If the broker is down, beat finds it once the broker is back.
    with suppress(OperationalError):
        app.send_task("eventsite.tasks.run_jobs", retry=False)
