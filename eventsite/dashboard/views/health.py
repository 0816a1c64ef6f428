"""For load balancers and monitors."""

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse

from detection.models import Stage


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Stage.objects.exists()
    except DatabaseError:
        return HttpResponse("no database\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")
