"""Answering 503 to a request that would wait long for a lock, so that web threads stay free."""

import sys
from contextlib import suppress

from django.db import Error as DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views import defaults

from detection.pipelines.db import locks
from eventsite.monitoring.request_log import Handler

# A request for a row can wait twice: for its place in the row's queue, then for the holder.
WAIT_SECONDS = 1
RETRY_AFTER = {"Retry-After": "5"}


class LimitLockWaits:
    def __init__(self, get_response: Handler) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            locks.limit_waits(WAIT_SECONDS)
        except DatabaseError:  # The view says that there is no database.
            return self._get_response(request)
        response = self._get_response(request)
        if not response.streaming:  # A stream has yet to make its queries.
            with suppress(DatabaseError):
                locks.limit_waits(0)
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        return _busy(request, error)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django sends a middleware's failure here, as when the session cannot be read."""
    return _busy(request, sys.exception()) or defaults.server_error(request)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django takes a session that it could not save for a bad request."""
    return _busy(request, exception) or defaults.bad_request(request, exception)


def _busy(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    """The page is rendered without the request, since looking up its user could wait again."""
    if not locks.is_timeout(error):
        return None
    if request.path.startswith("/api/"):
        detail = "The database is busy with other work, such as an import. Try again."
        return JsonResponse({"detail": detail}, status=503, headers=RETRY_AFTER)
    page = render_to_string("busy.html", {"is_form": request.method == "POST"})
    return HttpResponse(page, status=503, headers=RETRY_AFTER)
