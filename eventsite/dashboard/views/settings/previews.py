"""Showing an upload's first rows, and choosing how it is read, before anything is stored."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django_htmx.http import HttpResponseClientRedirect

from eventsite.dashboard.context import HtmxRequest
from eventsite.imports import upload_preview
from eventsite.imports.form_words import LABELS, on_page
from eventsite.imports.upload_preview import Table
from eventsite.jobs import queue, uploaded_file
from eventsite.models.job import Job

_FIELDS = {
    "": _("Ignored"),
    "created_at": _("Date and time"),
    "published_at": _("Date and time"),
    "time": _("Time of day"),
    "time_zone": _("Time zone"),
    "title": _("Title"),
    "summary": _("Summary"),
    "text": _("Text"),
    "url": _("Link"),
    "id": _("Post’s id"),
    "author": _("Author"),
    "lon": _("Longitude"),
    "lat": _("Latitude"),
    "coordinates": _("Longitude, then latitude"),
    "lat_lon": _("Latitude, then longitude"),
    "place": _("Place"),
    "place_type": _("Kind of place"),
    "box": _("Box around the place"),
    "profile_location": _("Location in the profile"),
    "photo_lon": _("Photo’s longitude"),
    "photo_lat": _("Photo’s latitude"),
    "placed_by": _("How it was placed"),
    "precision": _("Precision"),
    "lang": _("Language"),
    "is_retweet": _("Retweet mark"),
    "retweet_id": _("Id of the retweeted post"),
}
_UPLOAD_PAGES = {Job.Kind.POSTS: "upload_posts", Job.Kind.NEWS: "upload_news"}


def encoding_field() -> forms.ChoiceField:
    return forms.ChoiceField(
        label=LABELS["encoding"],
        required=False,
        choices={
            "utf-8": "UTF-8",
            "utf-16": "UTF-16",
            "cp1252": _("Windows, Western European"),
            "cp1250": _("Windows, Central European"),
            "cp1251": _("Windows, Cyrillic"),
            "cp1254": _("Windows, Turkish"),
            "cp1256": _("Windows, Arabic"),
            **{"mac-roman": "Mac Roman", "gb18030": "GB 18030", "big5": "Big5"},
            **{"cp932": "Shift JIS", "cp949": "EUC-KR"},
        },
    )


class ReadingForm(forms.Form):
    encoding = encoding_field()
    date_order = forms.ChoiceField(
        label=LABELS["date-order"],
        required=False,
        choices={
            "": _("Worked out from the file"),
            "dmy": _("Day first: 03/04 is 3 April"),
            "mdy": _("Month first: 03/04 is 4 March"),
        },
    )
    axes = forms.ChoiceField(
        label=LABELS["axes"],
        required=False,
        choices={
            "": _("Worked out from the file"),
            "as-named": _("As they are named"),
            "swapped": _("The wrong way round"),
        },
    )


@never_cache
def page(request: HtmxRequest, job_id: int) -> HttpResponse:
    job = Job.objects.filter(id=job_id).first()
    if not job:
        messages.info(request, _("That upload was discarded. Upload the file again."))
        return _go(request, reverse("upload_posts"))
    if job.state != Job.State.PREVIEW:
        return _go(request, reverse("job", args=[job.id]))
    kind = Job.Kind(job.kind)
    if "discard" in request.POST:
        queue.discard(Job.objects.filter(id=job.id))
        return _go(request, reverse(_UPLOAD_PAGES[kind]))
    with uploaded_file.copied(job) as upload:
        sent = ReadingForm(request.POST)
        is_sent = request.method == "POST" and sent.is_valid()
        options = sent.cleaned_data if is_sent else upload_preview.remembered(upload, kind)
        table = upload_preview.first_table(uploaded_file.read_with(upload, options), kind)
        if table and request.POST.get("header") == table.key:
            options["columns"] = upload_preview.differences(table, _wanted(request, table, kind))
        elif table and is_sent:  # Another encoding has given it another header.
            options["columns"] = table.suggested(kind)
        file = uploaded_file.read_with(upload, options)
        shown = upload_preview.preview(file, kind, now=timezone.now())
    if "store" in request.POST and is_sent and shown.rows:
        queue.confirm(job, job.options | options | {"header": table and table.key})
        return _go(request, reverse("job", args=[job.id]))
    form = ReadingForm(initial=options)
    if kind != Job.Kind.POSTS:
        del form.fields["axes"]
    context = {
        "job": job,
        "form": form,
        "table": table,
        "menus": _menus(table, options.get("columns") or {}) if table else [],
        "fields": _fields(kind),
        "rows": shown.rows,
        "error": on_page(shown.error),
        "rejections": list(map(on_page, shown.rejections)),
        "is_guessed": not is_sent and options.get("columns"),
        "is_remembered": options.get("is_remembered"),
    }
    return render(request, "settings/upload_preview.html", context)


def _go(request: HtmxRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)


def _fields(kind: Job.Kind) -> dict[str, object]:
    columns = upload_preview.COLUMNS[kind]
    names = {"", *columns.names} - columns.stand_ins.keys()
    return {name: label for name, label in _FIELDS.items() if name in names}


def _wanted(request: HttpRequest, table: Table, kind: Job.Kind) -> dict[str, list[str]]:
    sent = {own: request.POST.get(f"column{n}", "") for n, own in enumerate(table.first.columns)}
    fields = _fields(kind)
    return upload_preview.by_field({own: name for own, name in sent.items() if name in fields})


def _menus(table: Table, chosen: dict[str, list[str]]) -> list[dict[str, Any]]:
    kept = {name: cells for name, cells in table.by_name.items() if name not in chosen}
    fields = {own: name for name, cells in (kept | chosen).items() for own in cells}
    return [
        {"name": own, "field": fields.get(own, ""), "examples": cells.head(2).to_list()}
        for own, cells in table.first.columns.items()
    ]
