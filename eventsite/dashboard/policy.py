"""What a browser may do with a page: what it may load, and whether it may keep it."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from eventsite.monitoring.request_log import Handler


def content_security_policy(get_response: Handler) -> Handler:
    """Nothing inline, and nothing from another host but map tiles."""

    def add_policy(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault(
            "Content-Security-Policy",
            f"default-src 'self'; img-src 'self' data: {_tile_origin()}; object-src 'none'; "
            "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
        )
        return response

    return add_policy


def keep_out_of_caches(get_response: Handler) -> Handler:
    """Back must not show one person's pages, or the key to their drafts, to the next."""

    def forbid(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if response.get("Content-Type", "").startswith("text/html"):
            response.setdefault("Cache-Control", "no-store")
        return response

    return forbid


def _tile_origin() -> str:
    tiles = urlsplit(settings.TILE_URL)
    return f"{tiles.scheme}://{tiles.netloc.replace('{s}', '*')}" if tiles.netloc else ""
