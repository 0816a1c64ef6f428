"""Following a job, and fetching the rows that it rejected."""

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from detection.models import Event
from eventsite.imports.form_words import on_page
from eventsite.models.job import Job, JobChunk


@require_safe
@never_cache
def job_page(request: HttpRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, id=job_id)
    if job.state == Job.State.PREVIEW:
        return redirect("upload_preview", job.id)
    context = {
        "job": job,
        "error": on_page(job.error),
        "names_a_field": on_page(job.error) != job.error,
        **{key: list(map(on_page, job.report.get(key, ()))) for key in ("notes", "rejections")},
        "has_rejected_rows": job.chunks.filter(role=JobChunk.Role.REJECTED).exists(),
        "event_count": Event.objects.events().count(),
    }
    return render(request, "settings/job.html", context)


@require_safe
def rejected_rows(request: HttpRequest, job_id: int) -> HttpResponseBase:
    job = get_object_or_404(Job, id=job_id)
    if not job.chunks.filter(role=JobChunk.Role.REJECTED).exists():
        raise Http404
    return StreamingHttpResponse(
        job.attached(JobChunk.Role.REJECTED),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="rejected-{job.id}.csv"'},
    )
