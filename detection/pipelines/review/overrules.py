"""Overruling the reason for which an alarm was set aside."""

from datetime import datetime

from django.db import transaction
from django.db.models import F

from detection.models import Event
from detection.models.overrule import Overrule
from detection.pipelines.review import triage


@transaction.atomic
def set_overruled(event: Event, user_id: int, is_overruled: bool, *, now: datetime) -> None:
    triage.hold(event)
    stored = Overrule.objects.filter(event=event)
    if stored.exists() == is_overruled:
        return
    if is_overruled:
        Overrule.objects.create(event=event)
        triage.note(event, user_id, "made this an event, though it was set aside", now=now)
    else:
        stored.delete()
        triage.note(event, user_id, "let this be set aside again", now=now)
    apply(now=now)


def apply(*, now: datetime) -> None:
    """Give each alarm or topic that is set aside the standing that its overrule, or none, asks.

    Detection ends with this too, in case one was made while it ran.
    """
    aside = Event.objects.exclude(set_aside="")
    change = {"revision": F("revision") + 1, "updated_at": now}
    event, alarm = Event.Standing.EVENT, Event.Standing.ALARM
    aside.filter(standing=alarm, overrule__isnull=False).update(standing=event, **change)
    aside.filter(standing=event, overrule__isnull=True).update(standing=alarm, **change)
