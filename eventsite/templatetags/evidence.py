"""The parts of an event's page that say why it alarmed, what it counted and what became of it."""

from dataclasses import fields
from typing import Any

from django import template
from django.template import Context
from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from detection.core.alarms import ears
from detection.core.method import Method
from detection.models import Event
from detection.pipelines.events.posts import PostSet
from eventsite.dashboard.event_page import related

register = template.Library()

_MANY_YEARS = 100
_TINY_CHANCE = 1e-6


@register.inclusion_tag("evidence/why.html", takes_context=True)
def why_it_alarmed(context: Context, event: Event) -> dict[str, Any]:
    """The rules shown are those that the alarm was judged by, which may since have changed."""
    if event.is_topic or event.is_official or event.is_outbreak:
        return {}
    method = Method(**{f.name: event.settings.get(f.name, f.default) for f in fields(Method)})
    rate, chance = event.false_events_per_month, event.probability
    if rate is None:
        is_strong = (event.mu_max or 0) >= method.min_mu_max
    else:
        is_strong = rate <= method.false_events_per_month
    return {name: context.get(name) for name in ("request", "can_annotate")} | {
        "event": event,
        "method": method,
        "is_strong": is_strong,
        "neighbours": related.neighbours(event),
        "how_often": None if rate is None else _how_often(rate),
        "allowed": _how_often(method.false_events_per_month),
        "chance": None if chance is None else _one_in(chance),
        "z_limit": ears.Z_LIMIT,
        "c3_limit": ears.C3_LIMIT,
    }


@register.inclusion_tag("evidence/post_tally.html")
def post_tally(event: Event) -> dict[str, Any]:
    """Account for any difference between the heading's count and the list's."""
    counted, dropped = PostSet.of_event(event).tally()
    return {"event": event, "counted": counted, "dropped": dropped}


@register.inclusion_tag("evidence/succession.html")
def succession(event: Event) -> dict[str, Any]:
    return {
        "event": event,
        "successor": related.successor(event),
        "predecessors": related.predecessors(event),
    }


def _how_often(per_month: float) -> str:
    if per_month * 12 * _MANY_YEARS < 1:
        return _("less than once a century")
    if per_month > 1:
        times = number_format(round(per_month, 1) if per_month < 2 else round(per_month))
        return _("about %(times)s times a month") % {"times": times}
    if (months := round(1 / per_month)) < 24:
        words = ngettext("about once in %(n)d month", "about once in %(n)d months", months)
        return _("about once a month") if months == 1 else words % {"n": months}
    years = round(months / 12)
    return ngettext("about once in %(n)d year", "about once in %(n)d years", years) % {"n": years}


def _one_in(chance: float) -> str:
    if chance < _TINY_CHANCE:
        return _("under 1 in a million")
    days = int(float(f"{1 / chance:.2g}"))
    return _("1 in %(days)s") % {"days": number_format(days, force_grouping=True)}
