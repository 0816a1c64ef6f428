"""Leading a person back to their page when its form could not be taken, never to a dead end."""

from http import HTTPStatus
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import is_valid_path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from detection.pipelines.review.triage import StaleEditError
from eventsite.accounts.roles import View


class WayBack(LoginRequiredMiddleware):
    """Asks for a sign-in, as Django's does. The page to return to puts back what was typed."""

    def handle_no_permission(self, request: HttpRequest, view_func: View) -> HttpResponseBase:  # type: ignore[override]
        if request.method == "POST":
            return _sign_in_again(request)
        return super().handle_no_permission(request, view_func)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        """What the form was about has changed, or is gone, since its page was opened."""
        is_gone = isinstance(error, Http404) and request.method == "POST" and _referrer(request)
        if not (is_gone or isinstance(error, StaleEditError)):
            return None
        messages.error(request, _("This changed while you were reading it, so nothing was saved."))
        return _go(request, _page_of(request))

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """A refused form leaves its address in the browser. Opening it leads one page up."""
        is_opened = request.method == "GET" and not request.path.startswith("/api/")
        if is_opened and response.status_code == HTTPStatus.METHOD_NOT_ALLOWED:
            return redirect(_above(request.path))
        return response


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    """A page's token lapses when its cookies do, and at any sign-in in another tab."""
    is_signing_in = not getattr(request.resolver_match.func, "login_required", True)  # type: ignore[union-attr]
    if not _referrer(request) or (is_signing_in and not request.COOKIES):
        return render(request, "403_csrf.html", status=HTTPStatus.FORBIDDEN)
    if not (request.user.is_authenticated or is_signing_in):
        return _sign_in_again(request)
    messages.error(request, _("Not saved: the page was out of date. Please try again."))
    return _go(request, _page_of(request))


def _sign_in_again(request: HttpRequest) -> HttpResponse:
    messages.error(request, _("Not saved: you were signed out. Sign in, then send it again."))
    return _go(request, reverse("sign_in", query={"next": _page_of(request)}))


def _page_of(request: HttpRequest) -> str:
    """Return the address of the page that the form was on, or failing that, the form's own."""
    return _referrer(request) or request.get_full_path()


def _referrer(request: HttpRequest) -> str:
    """Return the path and query of the page before, if that is one of this site's."""
    referrer = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(referrer, request.get_host()):
        return ""
    page = urlsplit(referrer)._replace(scheme="", netloc="")
    return page.geturl() if is_valid_path(page.path) else ""


def _above(path: str) -> str:
    parent = path.rstrip("/").rpartition("/")[0] + "/"
    return parent if is_valid_path(parent) else _above(parent)


def _go(request: HttpRequest, address: str) -> HttpResponse:
    if "HX-Request" not in request.headers:
        return redirect(address)
    # A browser does not load the page again if only its fragment would change.
    is_same = address == _referrer(request)
    return HttpResponseClientRefresh() if is_same else HttpResponseClientRedirect(address)
