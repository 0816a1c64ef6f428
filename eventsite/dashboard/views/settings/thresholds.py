"""The thresholds that make an alarm an event."""

from dataclasses import asdict
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from eventsite.accounts.roles import person
from eventsite.dashboard.submitting.edits import SEEN, EditForm
from eventsite.events import thresholds
from eventsite.jobs import queue
from eventsite.models.job import Job


class ThresholdForm(EditForm):
    false_events_per_month = forms.FloatField(
        min_value=0.001,
        max_value=1_000,
        label=gettext_lazy("False events allowed a month"),
        help_text=gettext_lazy(
            "How many events chance alone may raise, over all groups and areas together. "
            "Allow more to notice smaller rises."
        ),
    )
    min_mu_max = forms.FloatField(
        min_value=0,
        max_value=1_000,
        label=gettext_lazy("Least mu_max"),
        help_text=gettext_lazy("How far above its own history a count must rise."),
    )
    max_posts_per_author = forms.FloatField(
        min_value=1,
        max_value=1_000,
        label=gettext_lazy("Most posts for each person"),
        help_text=gettext_lazy("Above this, an alarm is taken for spam."),
    )

    def __init__(self, data: Any = None) -> None:
        self.method = thresholds.current_method()
        super().__init__(data, initial=asdict(self.method))
        self.fields = {
            name: field
            for name, field in self.fields.items()
            if name == SEEN or (name == "false_events_per_month") == self.method.is_best
        }


def page(request: HttpRequest) -> HttpResponse:
    return _save_or_show(request, ThresholdForm(request.POST if request.method == "POST" else None))


@require_POST
def apply(request: HttpRequest) -> HttpResponse:
    """Change one threshold, or with `reset` return to the environment's."""
    if "reset" in request.POST:
        thresholds.reset()
        return _detect_again(request)
    current = asdict(thresholds.current_method())
    return _save_or_show(request, ThresholdForm(current | request.POST.dict()))


def _save_or_show(request: HttpRequest, form: ThresholdForm) -> HttpResponse:
    if form.is_valid():
        thresholds.apply(form.cleaned_data)
        return _detect_again(request)
    context = {"form": form, "is_applied": bool(thresholds.applied())}
    return render(request, "settings/thresholds.html", context, status=form.status)


def _detect_again(request: HttpRequest) -> HttpResponse:
    messages.success(request, _("The thresholds are in force."))
    return redirect("job", queue.start(Job.Kind.DETECT, person(request)).id)
