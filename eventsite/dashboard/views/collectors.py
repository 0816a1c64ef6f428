"""Setting up live collectors."""

from datetime import datetime
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from detection.core.errors import UserError, printable
from detection.models.source import Source
from detection.pipelines.live import setup
from eventsite.dashboard.collector_form import CollectorForm

_TONES = {"collecting": "good", "retrying": "warning", "silent": "error", "capped": "error"}
_SHOWN_GAPS = 5


def collectors(request: HttpRequest) -> HttpResponse:
    now = timezone.now()
    if request.method == "POST":
        _act(request, now)
        return redirect("collectors")
    cards = [_card(source, now) for source in Source.objects.current()]
    return render(request, "collectors/list.html", {"cards": cards})


def add(request: HttpRequest) -> HttpResponse:
    kind = request.GET.get("kind", Source.Kind.BLUESKY)
    if kind not in Source.Kind.values:
        raise Http404
    return _settings_page(request, Source(name=kind, kind=kind))


def change(request: HttpRequest, id: int) -> HttpResponse:
    """A new scope makes a new source, so a page from before it finds the collector by its name."""
    opened = get_object_or_404(Source, id=id)
    current = get_object_or_404(Source.objects.current(), name=opened.name, kind=opened.kind)
    return _settings_page(request, current)


def _act(request: HttpRequest, now: datetime) -> None:
    try:
        source = setup.find(printable(request.POST.get("name", "")))
        if (action := request.POST.get("action")) == "remove":
            setup.remove(source, now=now)
            messages.success(request, _("The collector is removed. Its posts stay."))
        elif action in ("pause", "resume"):
            setup.change(source, now=now, is_enabled=action == "resume")
    except UserError as error:
        messages.error(request, str(error))


def _card(source: Source, now: datetime) -> dict[str, Any]:
    state = source.state(now)
    return {
        "source": source,
        "state": state.label,
        "tone": _TONES.get(state, ""),
        "places": setup.full_places(source),
        "totals": source.totals(),
        "disk_mb": source.disk_used_mb(),
        "spent_usd": source.spent_usd(now),
        "gaps": source.gaps.reverse()[:_SHOWN_GAPS],
    }


def _settings_page(request: HttpRequest, source: Source) -> HttpResponse:
    form = CollectorForm(source, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            _save(source, form)
        except UserError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("Saved."))
            return redirect("collectors")
    context = {"form": form, "source": source}
    return render(request, "collectors/form.html", context, status=form.status)


def _save(source: Source, form: CollectorForm) -> None:
    if settings.DEMO:
        raise UserError(_("The demo holds simulated data only."))
    if source.id is None:
        setup.add(form.cleaned_data["name"], source.kind, now=timezone.now(), **form.settings())
    else:
        setup.change(source, now=timezone.now(), **form.settings())
