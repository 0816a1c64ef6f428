"""An event's state, owner and comments. Every change is added to its history."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction

from detection.models import Action, Event, Triage


class StaleEditError(Exception):
    """What the person was looking at has changed since."""


def hold(event: Event) -> None:
    """Make other people's edits of this event wait until the transaction ends.

    The lock is on its triage row, since a long detection run may hold the event's own.
    """
    Triage.objects.select_for_update().get_or_create(event=event)


@transaction.atomic
def set_triage(
    event: Event, user_id: int, state: str, owner: User | None, *, seen_version: int, now: datetime
) -> None:
    hold(event)
    triage = Triage.objects.get(event=event)
    if triage.version != seen_version:
        raise StaleEditError
    changes = [
        Action(event=event, user_id=user_id, at=now, kind=kind, before=before, after=after)
        for kind, before, after in (
            (Action.Kind.STATE, triage.state, state),
            (Action.Kind.OWNER, triage.owner and triage.owner.username, owner and owner.username),
        )
        if before != after
    ]
    if triage.owner != owner:
        triage.given_by_id = user_id if owner and owner.id != user_id else None
        triage.is_owner_told = False
    if changes:
        triage.state, triage.owner, triage.version = state, owner, triage.version + 1
        triage.save()
        Action.objects.bulk_create(changes)


def note_opened(event: Event, user_id: int) -> None:
    """An owner who has opened the event need not be told of it any more."""
    if hasattr(event, "triage") and event.triage.given_by_id:
        Triage.objects.filter(event=event, owner=user_id).update(given_by=None)


def add_comment(event: Event, user_id: int, text: str, *, now: datetime) -> None:
    Action.objects.create(
        event=event, user_id=user_id, at=now, kind=Action.Kind.COMMENT, after=text
    )


def note(event: Event, user_id: int, what: str, *, now: datetime) -> None:
    """Record any other change that a person made, in words that follow their name."""
    Action.objects.create(event=event, user_id=user_id, at=now, kind=Action.Kind.NOTE, after=what)


def hand_on(events: list[Event]) -> None:
    """Give each newly merged event's state and owner to its successor, unless that was triaged.

    The lines of history that say who decided them are copied too.
    """
    successors = {event.id: event.merged_into_id for event in events if event.merged_into_id}
    finished = Triage.State.DISMISSED, Triage.State.CLOSED
    in_hand = Triage.objects.in_hand().filter(event__in=successors).exclude(state__in=finished)
    for old in sorted(in_hand, key=lambda t: (t.state != Triage.State.ESCALATED, t.event_id)):
        new, _ = Triage.objects.select_for_update().get_or_create(event_id=successors[old.event_id])
        if new.version:
            continue
        new.state, new.owner_id, new.version = old.state, old.owner_id, 1
        new.save()
        lines = Action.objects.filter(
            event=old.event_id, kind__in=[Action.Kind.STATE, Action.Kind.OWNER]
        )
        Action.objects.bulk_create(
            Action(event_id=new.event_id, **line)
            for line in lines.order_by("id").values("user_id", "at", "kind", "before", "after")
        )
