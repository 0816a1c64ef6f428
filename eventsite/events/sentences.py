"""An event's summary as the reader gets it: what is being said, and how big it is."""

from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from detection.models import Event
from eventsite.events import official_sentences


def summary(event: Event, *, headline: str = "", post: str = "") -> str:
    """Quote the headline or, failing that, the post. Say which it is, and then the event's size."""
    if event.is_official:
        return official_sentences.summary(event)
    if headline:
        return _("“%(text)s” (news).") % {"text": headline} + " " + size(event)
    if post:
        return _("“%(text)s” (a post).") % {"text": post} + " " + size(event)
    return size(event)


def size(event: Event) -> str:
    """As in "212 posts from 198 people over 3 days, where 20 would be usual."."""
    posts, people, days = event.post_count, event.author_count, (event.end - event.start).days + 1
    said = ngettext("%(count)s post", "%(count)s posts", posts) % _figure(posts)
    if people:
        who = ngettext("%(count)s person", "%(count)s people", people) % _figure(people)
        said = _("%(posts)s from %(people)s") % {"posts": said, "people": who}
    if days > 1:
        said += " " + ngettext("over %(count)s day", "over %(count)s days", days) % _figure(days)
    if event.expected_count <= 0.5:
        return _("%(size)s, where hardly any would be usual.") % {"size": said}
    usual = _figure(event.expected_count)
    return _("%(size)s, where %(count)s would be usual.") % {"size": said, **usual}


def _figure(number: float) -> dict[str, str]:
    return {"count": floatformat(number, "0g")}
