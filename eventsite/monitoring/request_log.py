"""A line in the log and a count in the metrics for every request."""

import logging
import time
from collections.abc import Callable
from http import HTTPMethod

from django.http import HttpRequest, HttpResponse
from prometheus_client import Histogram

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]

_SECONDS = Histogram(
    "eventsite_request_seconds",
    "Time taken to answer a request.",
    ["method", "route", "status"],
    buckets=(0.01, 0.03, 0.1, 0.3, 1, 3, 10),
)


def record_requests(get_response: Handler) -> Handler:
    """Records the route, never the address, which can hold a secret or what someone looked for."""

    def record(request: HttpRequest) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - began
        labels = {
            "method": request.method if request.method in HTTPMethod.__members__ else "other",
            "route": f"/{request.resolver_match.route}" if request.resolver_match else "none",
            "status": response.status_code,
        }
        _SECONDS.labels(**labels).observe(seconds)
        fields = labels | {"seconds": round(seconds, 4), "client": request.META.get("REMOTE_ADDR")}
        logger.info("%(method)s %(route)s %(status)s", labels, extra={"fields": fields})
        return response

    return record
