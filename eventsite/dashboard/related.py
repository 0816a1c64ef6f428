"""Other events that bear on one: its keyword group elsewhere, and earlier in the same place."""

from collections import Counter
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Prefetch, Q

from detection.models import Event
from eventsite.accounts.roles import visible_labels

LISTED = 6
_NEAR = timedelta(days=3)


def elsewhere(event: Event) -> list[Event]:
    """Return the group's strongest alarms in other areas, within three days of this one."""
    if event.group_id is None:
        return []
    alarms = Event.objects.alarms().filter(
        group=event.group_id, start__lte=event.end + _NEAR, end__gte=event.start - _NEAR
    )
    others = alarms.exclude(area=event.area_id).select_related("area", "triage")
    return list(others.defer("area__shape").strongest_first()[:LISTED])


def past_here(event: Event, user: User) -> list[tuple[Event, dict[str, int]]]:
    """Return the series' latest earlier events, each with the verdicts that this person may see."""
    earlier = (
        Event.objects.filter(group=event.group_id, area__name=event.area.name, end__lt=event.start)
        .filter(Q(standing=Event.Standing.EVENT) | Q(labels__isnull=False))
        .distinct()
        .select_related("group", "area", "summary", "triage")
        .defer("area__shape")
        .prefetch_related(Prefetch("labels", visible_labels(user)))
        .newest_first()
    )
    return [
        (past, dict(Counter(label.get_verdict_display() for label in past.labels.all())))
        for past in earlier[:LISTED]
    ]
