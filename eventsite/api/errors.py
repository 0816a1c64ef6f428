"""One shape for every error: a line for people, and the fields at fault for programs."""

import logging
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.core.exceptions import ValidationError as ModelValidationError
from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.defaults import page_not_found
from rest_framework import status, views
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.response import Response
from rest_framework.serializers import as_serializer_error

from detection.core.errors import UserError
from detection.pipelines.db import locks
from eventsite.server.busy import RETRY_AFTER

logger = logging.getLogger(__name__)


def answer(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, ValidationError | ModelValidationError):
        fields = {name: _lines(found) for name, found in as_serializer_error(error).items()}
        detail = " ".join(f"{name}: {' '.join(lines)}" for name, lines in fields.items())
        return Response({"detail": detail, "errors": fields}, status.HTTP_400_BAD_REQUEST)
    if isinstance(error, OperationalError) and not locks.is_timeout(error):
        logger.error("the database failed: %s", error)
        detail = "The database is not available. Try again."
        return Response(
            {"detail": detail}, status.HTTP_503_SERVICE_UNAVAILABLE, headers=RETRY_AFTER
        )
    if isinstance(error, UserError | RequestDataTooBig | TooManyFieldsSent):
        error = ParseError(str(error))
    return views.exception_handler(error, context)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer an address that no route takes: in JSON under `/api/`, and otherwise with a page."""
    if request.path.startswith("/api/"):
        detail = "Not found. Events are at /api/v1/events/, and /api/v1/docs/ lists every path."
        return JsonResponse({"detail": detail}, status=status.HTTP_404_NOT_FOUND)
    return page_not_found(request, exception)


def _lines(found: Any) -> list[str]:
    return [str(line) for line in (found if isinstance(found, list) else [found])]
