"""What the team does about an event: its state and owner, comments, and overruling."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from detection.models import Event
from detection.pipelines.review import triage
from detection.pipelines.review.overrules import set_overruled
from eventsite.accounts.roles import person
from eventsite.dashboard.forms import CommentForm, TriageForm
from eventsite.dashboard.views.event import report_of, show_event


@require_POST
def set_triage(request: HttpRequest, event_id: int) -> HttpResponse:
    report = report_of(event_id)
    form = TriageForm.of(report.event, request.POST)
    if not form.is_valid():
        messages.error(request, _("The state and owner are not saved."))
        return show_event(request, report, triage_form=form, status=form.status)
    triage.set_triage(
        report.event,
        person(request).id,
        form.cleaned_data["state"],
        form.cleaned_data["owner"],
        seen_version=form.version,
        now=timezone.now(),
    )
    messages.success(request, _("The state and owner are saved."))
    return redirect("event", event_id)


@require_POST
def comment(request: HttpRequest, event_id: int) -> HttpResponse:
    report, form = report_of(event_id), CommentForm(request.POST)
    if not form.is_valid():
        return show_event(request, report, comment_form=form, status=400)
    text = form.cleaned_data["text"]
    triage.add_comment(report.event, person(request).id, text, now=timezone.now())
    return redirect(reverse("event", args=[event_id]) + "#history")


@require_POST
def overrule(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, id=event_id)
    if (choice := request.POST.get("overruled")) not in ("yes", "no"):
        return HttpResponseBadRequest(_("Say yes or no."), content_type="text/plain")
    if not event.set_aside or event.standing == Event.Standing.WITHDRAWN:
        messages.error(request, _("Not saved: this alarm is no longer set aside."))
    else:
        set_overruled(event, person(request).id, choice == "yes", now=timezone.now())
        done = _("It is now an event.") if choice == "yes" else _("It is set aside again.")
        messages.success(request, done)
    return redirect(reverse("event", args=[event_id]) + "#why")
