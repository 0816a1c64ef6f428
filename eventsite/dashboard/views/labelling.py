"""The labelling queue, and saving a label from it or from an event's page."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from detection.models import Event, Label
from detection.pipelines.review import labels
from eventsite.accounts.roles import person
from eventsite.dashboard import choices
from eventsite.dashboard.charts.day_chart import event_chart
from eventsite.dashboard.forms import LabelForm
from eventsite.dashboard.overview import ranking
from eventsite.dashboard.views.event import report_of, show_event
from eventsite.events.event_filter import EventFilter


class Position(EventFilter):
    """Where a person is in the queue. It is all in the address."""

    skip = forms.IntegerField(min_value=0, max_value=10**6, required=False)
    done = forms.IntegerField(required=False, help_text="The event that was just labelled.")
    event = forms.IntegerField(required=False, help_text="One to show ahead of the queue.")


@require_safe
@never_cache
def queue(request: HttpRequest) -> HttpResponse:
    return _show_queue(request)


def _show_queue(
    request: HttpRequest, event_id: int | None = None, refused: LabelForm | None = None
) -> HttpResponse:
    """Show the next event, or again the one whose label was refused."""
    position, user = Position(request.GET), person(request)
    if not position.is_valid():
        return redirect("labelling")
    at = position.cleaned_data
    waiting = position.events().exclude(labels__user=user)
    ids = ranking.ranked(waiting, "urgent", timezone.localdate()).values_list("id", flat=True)
    skip = at["skip"] or 0
    context = {
        "filter": position,
        "groups": choices.groups(),
        "waiting": waiting.count(),
        "labelled": Label.objects.filter(user=user).count(),
        "skip": skip,
    }
    if done := Label.objects.filter(user=user, event=at["done"] or 0).first():
        context |= {"done": done, "done_version": labels.version(done.event, user.id)}
    if event_id := event_id or at["event"] or next(iter(ids[skip : skip + 1]), None):
        report = report_of(event_id)
        context |= {
            "event": report.event,
            "report": report,
            "chart": event_chart(report.event),
            "label_form": refused or LabelForm.of(report.event, user),
        }
    return render(request, "label/queue.html", context, status=refused.status if refused else 200)


@require_POST
def label(request: HttpRequest, event_id: int) -> HttpResponse:
    report, user = report_of(event_id), person(request)
    form = LabelForm.of(report.event, user, request.POST)
    if not form.is_valid():
        if "queue" in request.POST:
            return _show_queue(request, event_id, form)
        messages.error(request, _("Your label is not saved."))
        return show_event(request, report, label_form=form, status=form.status)
    labels.set_label(
        report.event, user.id, form.answers(), now=timezone.now(), seen_version=form.version
    )
    return _back(request, event_id, "done", _("Your label is saved."))


@require_POST
def undo(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, id=event_id)
    try:
        seen = int(request.POST.get("version", ""))
        labels.undo(event, person(request).id, now=timezone.now(), seen_version=seen)
    except ValueError:
        return HttpResponseBadRequest("version is a number.")
    return _back(request, event_id, "event", _("Your last change of label is undone."))


def _back(request: HttpRequest, event_id: int, mark: str, message: str) -> HttpResponse:
    """Return to the queue, at the same position, or to the event's page."""
    if "queue" not in request.POST:
        messages.success(request, message)
        return redirect("event", event_id)
    position = request.GET.copy()
    position[mark] = str(event_id)
    return redirect(reverse("labelling", query=position))
