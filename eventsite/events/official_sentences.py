"""What is said of an event in an agency's own counts."""

from datetime import date

from django.template.defaultfilters import date as format_date
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from detection.core.official.waves import Kind
from detection.models import Event

_WAVES = {
    Kind.SEASON: gettext_lazy("The season began on %(day)s, and is like earlier ones."),
    Kind.EARLY_SEASON: gettext_lazy("The season began on %(day)s, earlier than in past years."),
    Kind.HIGH_SEASON: gettext_lazy(
        "The season began on %(day)s, and is higher than in past years."
    ),
    Kind.EPIDEMIC: gettext_lazy(
        "A wave began on %(day)s, at a time of year that is usually quiet."
    ),
}
_STAGES = {
    "rising": gettext_lazy("The highest official count so far is %(peak)s."),
    "declining": gettext_lazy("Official counts peaked at %(peak)s, and are declining."),
    "over": gettext_lazy("Official counts peaked at %(peak)s, and have fallen back."),
}


def summary(event: Event) -> str:
    """Give a wave's onset, peak and decline, and any other rise's size."""
    rise = event.rise
    if rise["kind"] == Kind.RISE:
        said = _("Official counts came to %(count)s, where %(usual)s would be usual.")
        return said % {"count": _figure(rise["count"]), "usual": _figure(rise["expected"])}
    at = _("%(count)s in the week from %(day)s") if rise["days"] > 1 else _("%(count)s on %(day)s")
    peak = at % {
        "count": _figure(rise["peak_count"]),
        "day": _day(date.fromisoformat(rise["peak_day"])),
    }
    onset = _WAVES[rise["kind"]] % {"day": _day(event.start)}
    return f"{onset} {_STAGES[rise['stage']] % {'peak': peak}}"


def size(event: Event) -> str:
    return _("%(count)s in official counts") % {"count": _figure(event.rise["count"])}


def _figure(number: float) -> str:
    return floatformat(number, "0g" if number >= 10 else "-1g")


def _day(day: date) -> str:
    return format_date(day, "j M Y")
