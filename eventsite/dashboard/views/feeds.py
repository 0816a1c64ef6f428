"""Setting up news feeds, and the private hosts that may be reached."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _

from detection.core.errors import UserError, printable
from detection.models.source import AllowedHost
from eventsite.accounts.roles import person
from eventsite.jobs import queue
from eventsite.models import Job
from summaries.models import Feed
from summaries.pipelines.news import polling


def feeds(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        try:
            _change(request)
        except UserError as error:
            messages.error(request, str(error))
        return redirect("feeds")
    being_read = _being_read()
    shipped = {feed.url: feed for feed in polling.shipped_feeds()}
    followed = [(feed, shipped.pop(feed.url, None)) for feed in Feed.objects.order_by("url")]
    context = {
        "followed": followed,
        "offered": shipped.values(),
        "hosts": sorted(AllowedHost.names()),
        "stale": [feed for feed, _shipped in followed if feed.is_stale(timezone.now())],
        "being_read": being_read,
    }
    return render(request, "feeds/feeds.html", context)


def _change(request: HttpRequest) -> None:
    """Make the change, and have a worker read the feeds that it added or asked for."""
    sent = {name: printable(str(request.POST[name])) for name in request.POST}
    before = list(Feed.objects.values_list("id", flat=True))
    for name in polling.CHANGES.keys() & sent.keys():
        polling.CHANGES[name](sent[name])
        messages.success(request, _("Saved."))
    wanted = polling.saved(sent["read"]) if "read" in sent else Feed.objects.exclude(id__in=before)
    if unread := list(wanted.exclude(id__in=_being_read())):
        subject = "" if unread[1:] else str(unread[0])
        ids = [feed.id for feed in unread]
        queue.start(Job.Kind.READ_FEEDS, person(request), subject=subject, feed_ids=ids)


def _being_read() -> set[int]:
    unread = Job.State.WAITING, Job.State.WORKING
    jobs = Job.objects.filter(kind=Job.Kind.READ_FEEDS, state__in=unread)
    return {feed_id for job in jobs for feed_id in job.options["feed_ids"]}
