"""Uploading a file, for a worker to import."""

from typing import Any

from django import forms
from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_htmx.http import HttpResponseClientRedirect

from eventsite.accounts.roles import person
from eventsite.dashboard.context import HtmxRequest
from eventsite.jobs import queue
from eventsite.models.job import Job


class UploadForm(forms.Form):
    upload = forms.FileField(label=gettext_lazy("File"))

    def clean(self) -> dict[str, Any]:
        if settings.DEMO:
            raise forms.ValidationError(
                _("The demo holds simulated data only, and takes no files.")
            )
        return self.cleaned_data


class TableForm(UploadForm):
    encoding = forms.ChoiceField(
        label=gettext_lazy("Encoding"),
        required=False,
        choices={
            "": "UTF-8",
            "cp1252": gettext_lazy("Windows, Western European"),
            "cp1256": gettext_lazy("Windows, Arabic"),
            "utf-16": "UTF-16",
        },
    )


class DatedTableForm(TableForm):
    date_order = forms.ChoiceField(
        label=gettext_lazy("A date such as 03/04/2021 is"),
        required=False,
        choices={
            "": gettext_lazy("Worked out from the file"),
            "dmy": gettext_lazy("3 April"),
            "mdy": gettext_lazy("4 March"),
        },
    )


class PostsForm(DatedTableForm):
    axes = forms.ChoiceField(
        label=gettext_lazy("The columns lon and lat are"),
        required=False,
        choices={
            "": gettext_lazy("Worked out from the file"),
            "as-named": gettext_lazy("As they are named"),
            "swapped": gettext_lazy("The wrong way round"),
        },
    )


class KeywordFileForm(TableForm):
    replace = forms.BooleanField(
        label=gettext_lazy("Stop watching groups that are not in the file"), required=False
    )


class AreaFileForm(UploadForm):
    name_field = forms.CharField(
        label=gettext_lazy("The field that holds each area’s name"),
        help_text=gettext_lazy("Leave it empty to have it worked out."),
        required=False,
    )


_PAGES: dict[Job.Kind, tuple[type[UploadForm], str]] = {
    Job.Kind.POSTS: (PostsForm, "settings/upload_posts.html"),
    Job.Kind.NEWS: (DatedTableForm, "settings/upload_news.html"),
    Job.Kind.KEYWORD_FILE: (KeywordFileForm, "settings/upload_keywords.html"),
    Job.Kind.AREA_FILE: (AreaFileForm, "settings/upload_areas.html"),
}


def page(request: HtmxRequest, kind: Job.Kind) -> HttpResponse:
    form_class, template = _PAGES[kind]
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
    if not form.is_valid():
        context = {"form": form, "jobs": Job.objects.filter(kind=kind).order_by("-id")[:10]}
        return render(request, template, context, status=400 if form.errors else 200)
    job = queue.start(kind, person(request), **form.cleaned_data)
    url = reverse("job", args=[job.id])
    if request.htmx:
        return HttpResponseClientRedirect(url)
    return HttpResponse(status=303, headers={"Location": url})
