"""Setting up news feeds, and the private hosts that may be reached."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from detection.core.errors import UserError, printable
from detection.models.source import AllowedHost
from summaries.models import Feed
from summaries.pipelines.news import polling


def feeds(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            for name in polling.CHANGES.keys() & request.POST.keys():
                polling.CHANGES[name](printable(str(request.POST[name])))
                messages.success(request, _("Saved."))
        except UserError as error:
            messages.error(request, str(error))
        return redirect("feeds")
    shipped = {feed.url: feed for feed in polling.shipped_feeds()}
    followed = [(feed, shipped.pop(feed.url, None)) for feed in Feed.objects.order_by("url")]
    hosts = sorted(AllowedHost.names())
    context: dict[str, object] = {"followed": followed, "offered": shipped.values(), "hosts": hosts}
    context["stale"] = [feed for feed, _shipped in followed if feed.is_stale(timezone.now())]
    return render(request, "feeds/feeds.html", context)
