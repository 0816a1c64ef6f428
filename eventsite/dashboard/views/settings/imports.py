"""The list of imports, and undoing one."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from detection.models import Import
from eventsite.accounts.roles import person
from eventsite.imports import undoing
from eventsite.jobs import queue
from eventsite.models.job import Job

_ROWS_A_PAGE = 50


@require_safe
@never_cache
def imports(request: HttpRequest) -> HttpResponse:
    page = Paginator(Import.objects.order_by("-id"), _ROWS_A_PAGE).get_page(request.GET.get("page"))
    return render(request, "settings/imports.html", {"page": page})


@never_cache
def undo(request: HttpRequest, import_id: int) -> HttpResponse:
    """Say what would go, and have a worker remove it once that is confirmed."""
    record = get_object_or_404(Import, id=import_id)
    if record.undone_at:
        return redirect("imports")
    if request.method != "POST":
        return render(request, "settings/undo_import.html", {"plan": undoing.plan(record.id)})
    job = queue.start(Job.Kind.UNDO_IMPORT, person(request), subject=record.file, id=record.id)
    return redirect("job", job.id)
