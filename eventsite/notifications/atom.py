"""A subscription as an Atom feed (RFC 4287)."""

from django.conf import settings
from django.template.loader import render_to_string
from django.utils.feedgenerator import Atom1Feed
from django.utils.translation import gettext as _

from detection.core.errors import printable
from eventsite.models import Subscription
from eventsite.notifications import content
from eventsite.notifications.matching import events_for

MAX_EVENTS = 200


def feed(subscription: Subscription) -> Atom1Feed:
    """Return an entry for each story of the latest events that the subscription covers."""
    title = _("eventsite, simulated") if settings.DEMO else "eventsite"
    atom = Atom1Feed(
        title,
        content.address("overview"),
        "",
        language=subscription.language,
        author_name="eventsite",
        feed_guid=f"{content.address('subscriptions')}#{subscription.id}",
    )
    covered = events_for(subscription)
    latest = covered.newest_first().values("in_story__story")[:MAX_EVENTS]
    items = content.items(covered.filter(in_story__story__in=latest))
    for item in sorted(items, key=lambda item: item.lead.event.start, reverse=True):
        events = [report.event for report in item.reports]
        atom.add_item(
            _for_xml(item.lead.title),
            item.url,
            _for_xml(render_to_string("notices/entry.html", {"item": item})),
            unique_id=f"{content.address('overview')}#story-{item.lead.story_id}",
            pubdate=min(event.created_at for event in events),
            updateddate=max(event.updated_at for event in events),
        )
    return atom


def _for_xml(text: str) -> str:
    return printable(text).replace("\ufffe", "").replace("\uffff", "")
