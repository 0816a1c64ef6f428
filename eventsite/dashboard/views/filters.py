"""Correcting and retraining filters."""

from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from detection.core.filters import labelling
from detection.models import Classifier, Post
from detection.pipelines.filters import classifiers, questions
from eventsite.accounts.roles import person
from eventsite.dashboard import filter_page
from eventsite.dashboard.context import HtmxRequest
from eventsite.jobs import queue
from eventsite.models.job import Job

_SKIPPED, _MOST_SKIPPED = "skipped_posts", 500
_KEEP = {"keep": True, "drop": False, "undo": None}


class AnswerForm(forms.Form):
    created_at = forms.DateTimeField()
    id = forms.IntegerField()
    answer = forms.ChoiceField(choices=[(answer, answer) for answer in (*_KEEP, "skip")])
    was_kept = forms.BooleanField(required=False)


@require_GET
def filters_page(request: HttpRequest) -> HttpResponse:
    titles = filter_page.titles()
    name = _known(request.GET.get("filter") or next(iter(titles)))
    context = filter_page.context(name, person(request).id, request.session.get(_SKIPPED, []))
    return render(request, "filters/page.html", {**context, "titles": titles})


@require_POST
def correct(request: HtmxRequest) -> HttpResponse:
    name, form = _known(request.POST.get("filter")), AnswerForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    given = form.cleaned_data
    post = get_object_or_404(Post, created_at=given["created_at"], id=given["id"])
    if given["answer"] == "skip":
        skipped = [*request.session.get(_SKIPPED, []), labelling.digest(post.text)]
        request.session[_SKIPPED] = skipped[-_MOST_SKIPPED:]
        return _back_to(name)
    keep = _KEEP[given["answer"]]
    is_applied = questions.correct(name, post, keep, user_id=person(request).id, now=timezone.now())
    if request.htmx:
        state = {
            "kept": given["was_kept"],
            "is_corrected": keep is not None,
            "waits": not is_applied,
        }
        return render(request, "filters/correct.html", {"name": name, "post": post, **state})
    if not is_applied:
        messages.info(request, _("Saved. The counts will follow when the work under way is done."))
    return _back_to(name)


@require_POST
def retrain(request: HttpRequest) -> HttpResponse:
    name = _known(request.POST.get("filter"))
    job = filter_page.latest_job(name)
    if job is None or job.is_finished:
        queue.start(Job.Kind.RETRAIN_FILTER, person(request), subject=name)
    return _back_to(name)


@require_GET
def progress(request: HttpRequest) -> HttpResponse:
    """Reload the page once the filter's job is over."""
    job = filter_page.latest_job(_known(request.GET.get("filter")))
    return HttpResponse(status=204) if job and not job.is_finished else HttpResponseClientRefresh()


@require_POST
def switch(request: HttpRequest, version_id: int, kind: Job.Kind) -> HttpResponse:
    version = get_object_or_404(Classifier.objects.only("name"), id=version_id)
    queue.start(kind, person(request), subject=_known(version.name), version_id=version.id)
    return _back_to(version.name)


def _known(name: str | None) -> str:
    if name is None or name not in classifiers.names():
        raise Http404
    return name


def _back_to(name: str) -> HttpResponse:
    return redirect(f"{reverse('filters')}?{urlencode({'filter': name})}")
