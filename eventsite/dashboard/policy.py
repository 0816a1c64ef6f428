"""The Content-Security-Policy: nothing inline, and nothing from another host but map tiles."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from eventsite.monitoring.request_log import Handler


def content_security_policy(get_response: Handler) -> Handler:
    def add_policy(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault(
            "Content-Security-Policy",
            f"default-src 'self'; img-src 'self' data: {_tile_origin()}; object-src 'none'; "
            "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
        )
        return response

    return add_policy


def _tile_origin() -> str:
    tiles = urlsplit(settings.TILE_URL)
    return f"{tiles.scheme}://{tiles.netloc.replace('{s}', '*')}" if tiles.netloc else ""
