"""An event's figures, in words."""

from datetime import date

from django.template.defaultfilters import date as format_date
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from detection.models import Event
from eventsite.events import official_sentences, sentences
from eventsite.events.outbreaks import stored_tallies

_NTH_DAY = {
    1: gettext_lazy("first day"),
    2: gettext_lazy("second day"),
    3: gettext_lazy("third day"),
    4: gettext_lazy("fourth day"),
    5: gettext_lazy("fifth day"),
}


def days_between(first: date, last: date) -> str:
    if first == last:
        return format_date(first, "j M Y")
    pattern = "j M Y" if first.year != last.year else "j M" if first.month != last.month else "j"
    days = {"first": format_date(first, pattern), "last": format_date(last, "j M Y")}
    return _("%(first)s to %(last)s") % days


def days_of(event: Event) -> str:
    return days_between(event.start, event.end)


def size_of(event: Event, today: date) -> str:
    """As in "41 posts from 37 people, 6 expected, second day"."""
    if event.is_outbreak:
        return sentences.outbreak_size(stored_tallies(event.outbreak_findings).values())
    if event.is_official:
        return official_sentences.size(event)
    posts = _count(
        ngettext("%(count)s post", "%(count)s posts", event.post_count), event.post_count
    )
    if authors := event.author_count:
        people = _count(ngettext("%(count)s person", "%(count)s people", authors), authors)
        posts = _("%(posts)s from %(people)s") % {"posts": posts, "people": people}
    parts = [posts]
    if not event.is_topic:
        is_rare = event.expected_count < 0.5
        usual = _count(_("%(count)s expected"), event.expected_count)
        parts.append(_("hardly any expected") if is_rare else usual)
    length = (event.end - event.start).days + 1
    if (today - event.end).days <= 1:
        parts.append(str(_NTH_DAY.get(length) or _count(_("day %(count)s"), length)))
    elif length > 1:
        parts.append(_count(ngettext("over %(count)s day", "over %(count)s days", length), length))
    return _(", ").join(parts)


def _count(pattern: str, number: float) -> str:
    return pattern % {"count": floatformat(number, "0g")}


def workload(events_a_day: float) -> str:
    """Return the rate in the shortest period that holds two, so that rounding hides little."""
    if events_a_day >= 2:
        return _count(_("%(count)s a day"), events_a_day)
    if events_a_day * 7 >= 2:
        return _count(_("%(count)s a week"), events_a_day * 7)
    if events_a_day * 30 >= 1 or not events_a_day:
        return _count(_("%(count)s a month"), events_a_day * 30)
    return _("under 1 a month")
