"""Editing keyword groups, with a preview of what they match."""

import io
from dataclasses import asdict
from typing import Any

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from detection.core.errors import UserError
from detection.models import EventType, KeywordGroup
from detection.pipelines.keywords.keyword_preview import preview
from detection.sources.keywords import checked_group
from eventsite.accounts.roles import person
from eventsite.dashboard.context import HtmxRequest
from eventsite.dashboard.submitting.edits import SEEN, EditForm
from eventsite.events import exports
from eventsite.events.spreadsheets import BYTE_ORDER_MARK
from eventsite.jobs import queue
from eventsite.models.job import Job

MAX_ALIAS_CHARACTERS = 50_000


class GroupForm(EditForm):
    name = forms.CharField(label=gettext_lazy("Name"), widget=forms.TextInput({"dir": "auto"}))
    event_type = forms.CharField(
        label=gettext_lazy("Event type"),
        help_text=gettext_lazy("Groups of the type “symptom” pass through the illness filter."),
        widget=forms.TextInput({"list": "event-types", "dir": "auto"}),
    )
    aliases = forms.CharField(
        label=gettext_lazy("Words and phrases, one a line"),
        help_text=gettext_lazy(
            "A phrase that begins with a minus, as -hay fever, is an exception."
        ),
        max_length=MAX_ALIAS_CHARACTERS,
        widget=forms.Textarea({"rows": 12, "dir": "auto"}),
    )

    def __init__(self, data: Any, group: KeywordGroup | None) -> None:
        initial = {}
        if group:
            stored = {"event_type": group.event_type.name, "aliases": group.aliases}
            latest = _awaiting_a_worker(group.name) or stored
            initial = {"name": group.name, "event_type": latest["event_type"]}
            initial["aliases"] = "\n".join(latest["aliases"])
        super().__init__(data, initial=initial)
        self.fields["name"].disabled = group is not None

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        given = self.cleaned_data
        aliases = [line.strip() for line in given["aliases"].splitlines() if line.strip()]
        try:
            self.definition = checked_group(given["event_type"], given["name"], aliases)
        except UserError as error:
            raise forms.ValidationError(str(error)) from error
        name = self.definition.name
        is_taken = KeywordGroup.objects.filter(name=name).exists() or _awaiting_a_worker(name)
        if is_taken and not self.fields["name"].disabled:
            self.add_error("name", _("A group has that name already. Edit that one."))
        return given


def _awaiting_a_worker(name: str) -> dict[str, Any] | None:
    """Return the group's latest definition, if that is saved but not yet in force."""
    jobs = Job.objects.filter(state__in=[Job.State.WAITING, Job.State.WORKING])
    edits = jobs.filter(kind=Job.Kind.KEYWORD_GROUP, subject=name).order_by("id")
    return edits.values_list("options", flat=True).last()


@require_safe
def groups(request: HttpRequest) -> HttpResponse:
    stored = KeywordGroup.objects.select_related("event_type")
    context = {"groups": stored.order_by("-is_watched", "event_type__name", "name")}
    return render(request, "settings/keywords.html", context)


def edit(request: HtmxRequest, group_id: int | None = None) -> HttpResponse:
    group = get_object_or_404(KeywordGroup, id=group_id) if group_id else None
    sent, is_preview = request.POST.copy(), request.htmx
    if is_preview:  # It is of what is typed, whatever is stored.
        sent.pop(SEEN, None)
    form = GroupForm(sent if request.method == "POST" else None, group)
    if form.is_valid() and not is_preview:
        subject, definition = form.definition.name, asdict(form.definition)
        job = queue.start(Job.Kind.KEYWORD_GROUP, person(request), subject=subject, **definition)
        return redirect("job", job.id)
    aliases = form.definition.aliases if form.is_valid() else None
    context = {
        "form": form,
        "group": group,
        "types": EventType.objects.order_by("name"),
        "preview": preview(aliases) if aliases else None,
        "changes": group.changes.select_related("user")[:30] if group else [],
    }
    template = "settings/keyword_preview.html" if is_preview else "settings/keyword_group.html"
    return render(request, template, context, status=200 if is_preview else form.status)


@require_POST
def stop(request: HttpRequest, group_id: int) -> HttpResponse:
    name = get_object_or_404(KeywordGroup, id=group_id).name
    job = queue.start(Job.Kind.STOP_GROUP, person(request), subject=name, group_id=group_id)
    return redirect("job", job.id)


@require_POST
def add_shipped(request: HttpRequest) -> HttpResponse:
    return redirect("job", queue.start(Job.Kind.SHIPPED_GROUPS, person(request)).id)


@require_safe
def download(request: HttpRequest) -> HttpResponseBase:
    out = io.BytesIO()
    out.write(BYTE_ORDER_MARK)
    exports.write_keywords(out)
    out.seek(0)
    return FileResponse(out, as_attachment=True, filename="keywords.csv")
