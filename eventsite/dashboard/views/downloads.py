"""Events, and an event's posts, as files."""

import io
from collections.abc import Callable, Collection
from functools import partial
from typing import IO

from django.http import FileResponse, HttpRequest, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from detection.core.errors import UserError
from detection.models import Event
from eventsite.accounts.roles import person
from eventsite.dashboard.overview.list_filter import ListFilter
from eventsite.events import exports
from eventsite.events.spreadsheets import BYTE_ORDER_MARK


@require_safe
def events(request: HttpRequest) -> HttpResponseBase:
    event_filter = ListFilter(request.GET)
    if not event_filter.is_valid():
        return _refused(event_filter.errors.as_text())
    write = partial(exports.write_events, event_filter.listed(person(request)))
    return _file(request, "events", exports.EVENT_WRITERS, write)


@require_safe
def event(request: HttpRequest, event_id: int) -> HttpResponseBase:
    chosen = Event.objects.filter(id=get_object_or_404(Event, id=event_id).id)
    write = partial(exports.write_events, chosen)
    return _file(request, f"event-{event_id}", exports.EVENT_WRITERS, write)


@require_safe
def posts(request: HttpRequest, event_id: int) -> HttpResponseBase:
    write = partial(exports.write_event_posts, get_object_or_404(Event, id=event_id))
    return _file(request, f"event-{event_id}-posts", exports.TABLE_WRITERS, write)


def _file(
    request: HttpRequest,
    name: str,
    formats: Collection[str],
    write: Callable[[str, IO[bytes]], None],
) -> HttpResponseBase:
    if (file_format := request.GET.get("format", "csv")) not in formats:
        return _refused(f"format is one of {', '.join(formats)}.")
    out = io.BytesIO()
    if file_format == "csv":
        out.write(BYTE_ORDER_MARK)
    try:
        write(file_format, out)
    except UserError as error:
        return _refused(str(error))
    out.seek(0)
    return FileResponse(out, as_attachment=True, filename=f"{name}.{file_format}")


def _refused(why: str) -> HttpResponseBase:
    return HttpResponseBadRequest(why, content_type="text/plain; charset=utf-8")
