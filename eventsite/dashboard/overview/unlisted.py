"""The rises that bear on some days, an area and a group, and yet are not listed as their events."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db.models import Q
from django.urls import reverse
from django.utils.http import urlencode

from detection.models import EVERYWHERE, Event
from detection.models.event import EventQuerySet
from eventsite.events.event_filter import EventFilter

NAMED = 3


@dataclass(frozen=True)
class Unlisted:
    """Each list has the strongest few. While there is any, no page may say "Nothing unusual"."""

    everywhere: list[Event]
    set_aside: list[Event]
    weak: list[Event]
    alarms_url: str

    @property
    def reason(self) -> str:
        """The name of the first list that has any."""
        return next((n for n in ("everywhere", "set_aside", "weak") if getattr(self, n)), "")


def unlisted(choices: Mapping[str, object]) -> Unlisted:
    """`choices` are valid ones of `EventFilter`.

    An area is judged given what all the others did, so a rise everywhere raises nothing in it.
    """
    choices = {**choices, "all_alarms": "true"}
    here, wide = _alarms(choices), _alarms(choices | {"area": EVERYWHERE})
    # A rise in the total that other areas' events account for says nothing of this one.
    shared = wide.of_keywords().exclude(set_aside=Event.SetAside.LOCAL)
    alarms = Event.objects.filter(Q(id__in=here) | Q(id__in=shared), standing=Event.Standing.ALARM)
    return Unlisted(
        everywhere=_strongest(wide.events().exclude(id__in=here)),
        set_aside=_strongest(alarms.exclude(set_aside="")),
        weak=_strongest(alarms.of_keywords().filter(set_aside="")),
        alarms_url=list_url(choices) if here.exists() else "",
    )


def list_url(choices: Mapping[str, object]) -> str:
    return f"{reverse('overview')}?{urlencode({n: str(v) for n, v in choices.items()})}"


def _alarms(choices: Mapping[str, object]) -> EventQuerySet:
    chosen = EventFilter(choices)
    return chosen.events() if chosen.is_valid() else Event.objects.none()


def _strongest(events: EventQuerySet) -> list[Event]:
    named = events.select_related("group", "area", "summary").defer("area__shape")
    return list(named.strongest_first()[:NAMED])
