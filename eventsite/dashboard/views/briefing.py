"""The briefing, as a page and as a file."""

from datetime import timedelta

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from eventsite.briefing import document
from eventsite.briefing.contents import brief
from eventsite.briefing.period import PeriodForm


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    form, now = PeriodForm(request.GET), timezone.now()
    if not form.is_valid():
        return render(request, "briefing/page.html", {"form": form}, status=400)
    period = form.period(now)
    own = {"form": form, "period": period, "week_start": period.until - timedelta(6)}
    return render(request, "briefing/page.html", document.context(brief(period, now=now)) | own)


@require_safe
def download(request: HttpRequest) -> HttpResponse:
    form, now = PeriodForm(request.GET), timezone.now()
    if not form.is_valid():
        return page(request)
    briefing = brief(form.period(now), now=now)
    disposition = content_disposition_header(True, document.file_name(briefing))
    return HttpResponse(document.as_file(briefing), headers={"Content-Disposition": disposition})
