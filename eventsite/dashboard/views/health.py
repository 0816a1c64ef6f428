"""For load balancers and monitors."""

from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from rest_framework.request import Request

from detection.models import Stage
from eventsite.api.base import ApiView
from eventsite.monitoring import metrics
from eventsite.server.busy import RETRY_AFTER


@login_not_required
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Stage.objects.exists()
    except (DatabaseError, InterfaceError):
        return HttpResponse(
            "no database\n", content_type="text/plain", status=503, headers=RETRY_AFTER
        )
    return HttpResponse("ok\n", content_type="text/plain")


class Metrics(ApiView):
    schema = None  # type: ignore[assignment]

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """Prometheus does not ask for JSON, which only errors are in."""
        return super().perform_content_negotiation(request, force=True)

    def get(self, request: Request) -> HttpResponse:
        return HttpResponse(metrics.exposition(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
