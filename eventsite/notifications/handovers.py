"""Telling a person that a colleague has given them an event."""

from datetime import datetime

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from detection.models import Event, Triage
from detection.models.event import EventQuerySet
from eventsite.models import Notice, Subscription
from eventsite.notifications.admins import routes


@transaction.atomic
def queue_handovers(*, now: datetime) -> None:
    """Give each new owner one notice at each of their addresses. Nothing is sent here."""
    untold = Triage.objects.filter(given_by__isnull=False, is_owner_told=False)
    claimed = list(
        untold.select_for_update(skip_locked=True, of=["self"]).select_related("owner", "given_by")
    )
    Notice.objects.bulk_create(
        Notice(
            user=triage.owner,
            subscription=route,
            kind=Notice.Kind.HANDOVER,
            event_id=triage.event_id,
            given_by=triage.given_by.username,
            created_at=now,
            due_at=now,
        )
        for triage in claimed
        if triage.owner and triage.given_by
        for route in routes(triage.owner)
        if settings.EMAIL_HOST or (route and route.channel == Subscription.Channel.WEBHOOK)
    )
    Triage.objects.filter(pk__in=[triage.pk for triage in claimed]).update(is_owner_told=True)


def unopened(user: User) -> EventQuerySet:
    """Return the events that were given to this person, and that they have not opened since."""
    given = Event.objects.filter(triage__owner=user, triage__given_by__isnull=False)
    return given.select_related("triage__given_by", "group", "area", "summary").defer("area__shape")
