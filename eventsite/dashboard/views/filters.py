"""Correcting and retraining filters."""

from datetime import datetime
from urllib.parse import urlencode, urlsplit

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
_LAST_ANSWER = "last_answer"  # What the key U undoes.
_KEEP = {"keep": True, "drop": False, "undo": None}


class AnswerForm(forms.Form):
    created_at = forms.DateTimeField()
    id = forms.IntegerField()
    answer = forms.ChoiceField(choices=[(answer, answer) for answer in (*_KEEP, "skip", "unskip")])
    was_kept = forms.BooleanField(required=False)


@require_GET
def filters_page(request: HttpRequest) -> HttpResponse:
    titles = filter_page.titles()
    name = _known(request.GET.get("filter") or next(iter(titles)))
    context = filter_page.context(name, request.session.get(_SKIPPED, []))
    context |= {"titles": titles, "answers": _answers(request, name)}
    return render(request, "filters/page.html", context)


@require_POST
def correct(request: HtmxRequest) -> HttpResponse:
    name, form = _known(request.POST.get("filter")), AnswerForm(request.POST)
    if not form.is_valid():
        raise BadRequest
    given = form.cleaned_data
    post = get_object_or_404(Post, created_at=given["created_at"], id=given["id"])
    answer, user_id = given["answer"], person(request).id
    if answer in _KEEP:
        # The question shows no verdict, so its answer overrules nobody knowingly.
        if answer == "undo" or "was_kept" not in request.POST:
            questions.refuse_if_answered(name, post, _KEEP[answer], user_id=user_id)
        now = timezone.now()
        is_applied = questions.correct(name, post, _KEEP[answer], user_id=user_id, now=now)
    else:
        _set_skipped(request, post, answer == "skip")
        is_applied = True
    last = [name, post.created_at.isoformat(), post.id, answer == "skip"]
    request.session[_LAST_ANSWER] = None if answer in ("undo", "unskip") else last
    if request.htmx:
        context = {
            "name": name,
            "post": post,
            "kept": given["was_kept"],
            "is_corrected": answer != "undo",
            "waits": not is_applied,
            "answers": _answers(request, name),
            "is_on_filters_page": urlsplit(request.htmx.current_url or "").path
            == reverse("filters"),
        }
        return render(request, "filters/corrected.html", context)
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


def _set_skipped(request: HttpRequest, post: Post, is_skipped: bool) -> None:
    digest = labelling.digest(post.text)
    others = [each for each in request.session.get(_SKIPPED, []) if each != digest]
    request.session[_SKIPPED] = [*others, digest][-_MOST_SKIPPED:] if is_skipped else others


def _answers(request: HttpRequest, name: str) -> list[filter_page.Answer]:
    last_name, created_at, post_id, was_skip = request.session.get(_LAST_ANSWER) or [None] * 4
    last = (datetime.fromisoformat(created_at), post_id) if last_name == name else None
    return filter_page.answers(name, person(request).id, last, was_skip=bool(was_skip))


def _known(name: str | None) -> str:
    if name is None or name not in classifiers.names():
        raise Http404
    return name


def _back_to(name: str) -> HttpResponse:
    return redirect(f"{reverse('filters')}?{urlencode({'filter': name})}")
