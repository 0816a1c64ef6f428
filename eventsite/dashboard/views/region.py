"""The region that the installation follows, and the user's own places."""

import re
from typing import Any

import polars as pl
from django import forms
from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from detection.core.errors import UserError, printable
from detection.core.geo.scope import Scope
from detection.models.gazetteer import OwnPlace
from detection.pipelines.live import setup
from detection.pipelines.places import region
from detection.sources.files import scratch
from detection.sources.files.input_file import InputFile
from eventsite.accounts.roles import person
from eventsite.dashboard.views.settings.previews import encoding_field
from eventsite.imports.form_words import on_page
from eventsite.jobs import queue
from eventsite.models.job import Job

_MAX_TRIAL_CHARACTERS = 500


class EncodingForm(forms.Form):
    encoding = encoding_field()


def region_page(request: HttpRequest) -> HttpResponse:
    if "place_again" in request.POST:
        return redirect("job", queue.start(Job.Kind.PLACE_AGAIN, person(request)).id)
    if request.method == "POST":
        try:
            with setup.changing_region(now=timezone.now()):
                done = _change(request)
            messages.success(request, done)
        except UserError as error:
            messages.error(request, on_page(str(error)))
        return redirect("region")
    scope, text = (
        region.load_scope(),
        printable(request.GET.get("text", "")[:_MAX_TRIAL_CHARACTERS]),
    )
    context = {
        "followed": region.followed(),
        "keywords": scope.keywords,
        "own_count": OwnPlace.objects.count(),
        "reading": EncodingForm(),
        "text": text,
        "trial": text and _trial(text, scope),
    }
    return render(request, "places/region.html", context)


def _change(request: HttpRequest) -> str:
    form = {
        name: printable(str(request.POST.get(name, ""))) for name in ("add", "remove", "keywords")
    }
    if isinstance(upload := request.FILES.get("file"), UploadedFile):
        name = printable(upload.name or "")
        with scratch.copied(upload, name) as copy:
            file = InputFile(copy, _encoding(request), shown_as=name)
            count = region.import_places(file, replace="replace" in request.POST)
        return ngettext("%(count)s place read.", "%(count)s places read.", count) % {"count": count}
    if form["remove"]:
        return _("No longer following %(place)s.") % {"place": region.unfollow(form["remove"])}
    place = region.follow(form["add"], re.split("[,،]", form["keywords"]))
    return _("Following %(place)s.") % {"place": place.name}


def _encoding(request: HttpRequest) -> str:
    form = EncodingForm(request.POST)
    return (form.is_valid() and form.cleaned_data["encoding"]) or "utf-8"


def _trial(text: str, scope: Scope) -> dict[str, Any]:
    place_id = scope.geotagger.in_texts(pl.Series([text]))["id"][0]
    return {
        "name": place_id is not None and scope.gazetteer.label(place_id),
        "is_held": scope.holds(pl.DataFrame({"text": [text]}))[0],
    }
