"""Changing one's password, and the ways in that begin with a link from the terminal."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordChangeView
from django.contrib.messages.views import SuccessMessageMixin
from django.http import Http404, HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache

from detection.pipelines.db.locks import locked
from eventsite.accounts import entry_links
from eventsite.locks import FIRST_ADMIN
from eventsite.settings.environment import LOOPBACK

_BACKEND = "django.contrib.auth.backends.ModelBackend"


class FirstAdminForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username", "email")
        help_texts = {"email": _("Optional. You are told here if collection or detection stops.")}

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        if not settings.EMAIL_HOST:
            self.fields["email"].help_text = _(
                "Optional. No mail server is set up, so nothing can be sent to it yet."
            )


class ChangePassword(SuccessMessageMixin, PasswordChangeView):  # type: ignore[type-arg]
    template_name = "password.html"
    success_url = "/"
    success_message = _("Your password is changed.")


@login_not_required
@never_cache
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    """The link is spent once there is an admin; merely opening it spends nothing."""
    with locked(FIRST_ADMIN):
        if entry_links.has_admin() or not entry_links.is_genuine(token, entry_links.FIRST_ADMIN):
            return render(request, "link_spent.html", status=403)
        form = FirstAdminForm(request.POST or None)
        if not form.is_valid():
            return render(request, "first_admin.html", {"form": form})
        form.instance.is_superuser = form.instance.is_staff = True
        admin = form.save()
    login(request, admin, _BACKEND)
    return redirect("overview")


@login_not_required
@never_cache
def demo(request: HttpRequest, token: str) -> HttpResponse:
    if not (settings.DEMO and _is_local(request)):
        raise Http404
    if not entry_links.is_genuine(token, entry_links.DEMO_SIGN_IN):
        return render(request, "link_spent.html", status=403)
    defaults = {"is_superuser": True, "password": "!"}
    login(request, User.objects.get_or_create(username="demo", defaults=defaults)[0], _BACKEND)
    return redirect("overview")


def _is_local(request: HttpRequest) -> bool:
    """A proxy on this machine connects from loopback too, but passes on another host's name."""
    host = split_domain_port(request.get_host())[0].strip("[]")
    return request.META["REMOTE_ADDR"] in LOOPBACK and host in LOOPBACK
