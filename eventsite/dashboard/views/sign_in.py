"""The ways in that begin with a link from the terminal."""

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from detection.pipelines.locks import Lock, locked
from eventsite import accounts


@login_not_required
@never_cache
def first_admin(request: HttpRequest, token: str) -> HttpResponse:
    """The link is spent once there is an admin; merely opening it spends nothing."""
    with locked(Lock.FIRST_ADMIN):
        if accounts.has_admin() or not accounts.is_genuine(token, accounts.FIRST_ADMIN):
            return render(request, "link_spent.html", status=403)
        form: UserCreationForm[User] = UserCreationForm(request.POST or None)
        if not form.is_valid():
            return render(request, "first_admin.html", {"form": form})
        form.instance.is_superuser = form.instance.is_staff = True
        admin = form.save()
    login(request, admin)
    return redirect("overview")


@login_not_required
@never_cache
def demo(request: HttpRequest, token: str) -> HttpResponse:
    if not settings.DEMO:
        raise Http404
    if not accounts.is_genuine(token, accounts.DEMO_SIGN_IN):
        return render(request, "link_spent.html", status=403)
    defaults = {"is_superuser": True, "password": "!"}
    login(request, User.objects.get_or_create(username="demo", defaults=defaults)[0])
    return redirect("overview")
