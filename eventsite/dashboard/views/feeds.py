"""Setting up news feeds, and the private hosts that may be reached."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from detection.core.errors import UserError, printable
from detection.models.source import AllowedHost
from detection.pipelines.live import allowed_hosts
from eventsite.accounts.roles import Role, requires
from summaries.models import Feed
from summaries.pipelines.news import polling

_CHANGES: dict[str, Callable[[str], None]] = {
    "add": polling.follow,
    "remove": polling.unfollow,
    "shipped": lambda choice: polling.follow_shipped(on=choice == "on"),
    "allow_host": allowed_hosts.allow,
    "refuse_host": allowed_hosts.refuse,
}


@requires(Role.ADMIN)
def feeds(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _change(request)
        return redirect("feeds")
    shipped = {feed.url: feed for feed in polling.shipped_feeds()}
    followed = [(feed, shipped.pop(feed.url, None)) for feed in Feed.objects.order_by("url")]
    hosts = sorted(AllowedHost.names())
    context = {"followed": followed, "offered": shipped.values(), "hosts": hosts}
    return render(request, "feeds/feeds.html", context)


def _change(request: HttpRequest) -> None:
    try:
        for name in _CHANGES.keys() & request.POST.keys():
            _CHANGES[name](printable(str(request.POST[name])))
            messages.success(request, _("Saved."))
    except UserError as error:
        messages.error(request, str(error))


urlpatterns = [path("settings/feeds/", feeds, name="feeds")]
