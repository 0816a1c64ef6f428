"""One event: its page, its posts and its printable brief."""

from typing import Any
from urllib.parse import urlencode, urlsplit

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_safe
from django_htmx.http import replace_url

from detection.models import Event
from detection.models.erasure import first_kept_day
from detection.pipelines.events.posts import PostSet
from detection.pipelines.review import triage
from eventsite.accounts.roles import person
from eventsite.dashboard import forms
from eventsite.dashboard.charts.day_chart import event_chart
from eventsite.dashboard.context import HtmxRequest
from eventsite.dashboard.event_page import history, related
from eventsite.dashboard.overview.area_map import map_data
from eventsite.events.reports import Report, reports, with_explanations


def report_of(event_id: int) -> Report:
    return next(reports([get_object_or_404(with_explanations(Event.objects.all()), id=event_id)]))


@require_safe
def event_page(request: HttpRequest, event_id: int) -> HttpResponse:
    report = report_of(event_id)
    triage.note_opened(report.event, person(request).id)
    return show_event(request, report)


def show_event(
    request: HttpRequest, report: Report, *, status: int = 200, **refused: object
) -> HttpResponse:
    """Render the page, with any form that was refused in place of the fresh one."""
    event, user = report.event, person(request)
    only_this = Event.objects.filter(id=event.id)
    context = {
        "event": event,
        "report": report,
        "chart": event_chart(event),
        "map": map_data(only_this, with_quiet_areas=False),
        "elsewhere": related.elsewhere(event),
        "past": related.past_here(event, user),
        "search": forms.PostSearch(request.GET),
        "post_query": _post_query(request),
        "label_form": forms.LabelForm.of(event, user),
        "labels": history.labels(event, user),
        "triage_form": forms.TriageForm.of(event),
        "history": history.lines(event, user),
    }
    return render(request, "event/page.html", context | refused, status=status)


@require_safe
def posts(request: HtmxRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, id=event_id)
    search = forms.PostSearch(request.GET)
    context: dict[str, Any] = {
        "event": event,
        "search": search,
        **search.results(PostSet.of_event(event).rows(), request.GET.get("page", "")),
        "is_purged": event.start < first_kept_day(),
    }
    template = "event/post_list.html" if request.htmx else "event/posts.html"
    response = render(request, template, context, status=400 if search.errors else 200)
    response["Vary"] = "HX-Request"
    if request.htmx:  # The address stays that of the page, and reopens it at these posts.
        is_alone = urlsplit(request.htmx.current_url or "").path == request.path
        page, query = reverse("event", args=[event.id]), _post_query(request)
        address = request.path + query if is_alone else page + (query and f"{query}#posts")
        replace_url(response, address)
    return response


def _post_query(request: HttpRequest) -> str:
    """Return the part of the address that chooses among an event's posts."""
    chosen = {name: request.GET[name] for name in ("q", "show", "page") if request.GET.get(name)}
    return f"?{urlencode(chosen)}" if chosen else ""


@require_safe
def brief(request: HttpRequest, event_id: int) -> HttpResponse:
    report = report_of(event_id)
    context = {
        "event": report.event,
        "report": report,
        "chart": event_chart(report.event),
        "others": related.story_events(report.story).exclude(id=event_id) if report.story else [],
        "now": timezone.now(),
    }
    return render(request, "event/brief.html", context)
