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
from eventsite.dashboard.views.settings.previews import encoding_field
from eventsite.imports import upload_preview
from eventsite.imports.form_words import LABELS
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
    encoding = encoding_field()


class PostsForm(UploadForm):
    """How the file is read is chosen on its preview."""

    source = forms.CharField(
        label=LABELS["source"],
        help_text=gettext_lazy("Name one only if these posts were collected in another way."),
        max_length=40,
        required=False,
    )


class NewsForm(UploadForm):
    watch = forms.BooleanField(
        label=gettext_lazy("Let these articles raise events"), required=False, label_suffix=""
    )
    trusted = forms.BooleanField(
        label=gettext_lazy("List their outlets as trusted sources"), required=False, label_suffix=""
    )


class KeywordFileForm(TableForm):
    replace = forms.BooleanField(
        label=gettext_lazy("Stop watching groups that are not in the file"),
        required=False,
        label_suffix="",
    )


class CountsForm(TableForm):
    name = forms.CharField(
        label=gettext_lazy("Name"),
        help_text=gettext_lazy("Leave it empty to have it worked out."),
        required=False,
    )
    place = forms.CharField(label=gettext_lazy("Place"), required=False)
    group = forms.CharField(label=gettext_lazy("Keyword group"), required=False)
    weeks = forms.ChoiceField(
        label=LABELS["weeks"], choices=[("", ""), ("iso", "ISO"), ("mmwr", "MMWR")], required=False
    )
    date_order = forms.ChoiceField(
        label=LABELS["date-order"],
        choices=[("", ""), ("dmy", "31/12/2024"), ("mdy", "12/31/2024")],
        required=False,
    )


class AreaFileForm(TableForm):
    name_field = forms.CharField(
        label=LABELS["name-field"],
        help_text=gettext_lazy("Leave it empty to have it worked out."),
        required=False,
    )
    layer = forms.CharField(
        label=LABELS["layer"], help_text=gettext_lazy("If the file has several."), required=False
    )
    crs = forms.CharField(
        label=LABELS["crs"],
        help_text=gettext_lazy("If the file states none or a wrong one. For example, EPSG:27700."),
        required=False,
    )


_PAGES: dict[Job.Kind, tuple[type[UploadForm], str]] = {
    Job.Kind.POSTS: (PostsForm, "settings/upload_posts.html"),
    Job.Kind.COUNTS: (CountsForm, "settings/upload_counts.html"),
    Job.Kind.NEWS: (NewsForm, "settings/upload_news.html"),
    Job.Kind.KEYWORD_FILE: (KeywordFileForm, "settings/upload_keywords.html"),
    Job.Kind.AREA_FILE: (AreaFileForm, "settings/upload_areas.html"),
}


def page(request: HtmxRequest, kind: Job.Kind) -> HttpResponse:
    form_class, template = _PAGES[kind]
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
    if not form.is_valid():
        context = {"form": form, "jobs": Job.objects.filter(kind=kind).order_by("-id")[:10]}
        return render(request, template, context, status=400 if form.errors else 200)
    has_preview = kind in upload_preview.COLUMNS
    state = Job.State.PREVIEW if has_preview else Job.State.WAITING
    job = queue.start(kind, person(request), state=state, **form.cleaned_data)
    url = reverse("upload_preview" if has_preview else "job", args=[job.id])
    if request.htmx:
        return HttpResponseClientRedirect(url)
    return HttpResponse(status=303, headers={"Location": url})
