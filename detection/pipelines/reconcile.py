"""Storing newly found alarms so that events keep their ids and labels."""

from collections import defaultdict
from datetime import date, datetime

from django.db.models import Case, Exists, OuterRef, When

from detection.core import succession
from detection.models import Event, KeywordGroup, Label

_FINDINGS = (
    *("standing", "merged_into_id", "area_id", "start", "end", "risen_days", "post_count"),
    *("author_count", "posts_per_author", "expected_count", "c2", "c3", "mu_max"),
    *("severity", "post_digest", "settings"),
)


def reconcile(group: KeywordGroup, found: list[Event], *, ending_from: date, now: datetime) -> None:
    """Save what was found over what was stored, and withdraw what no longer stands.

    Series are paired by their area's name, so events outlast a new set of areas.
    """
    stored = _stored(group, ending_from)
    before = {event.id: _findings(event) for event in stored}
    found_in, stored_in = _by_area_name(found), _by_area_name(stored)
    new = [
        event
        for name in found_in | stored_in
        for event in _carry_on(found_in[name], stored_in[name])
    ]
    for event in new:
        event.created_at = event.updated_at = now
    changed = [event for event in stored if _findings(event) != before[event.id]]
    for event in changed:
        event.revision += 1
        event.updated_at = now
    Event.objects.bulk_create(
        new + changed,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*_FINDINGS, "revision", "updated_at"],
    )


def _stored(group: KeywordGroup, ending_from: date) -> list[Event]:
    """Return the group's events, those whose ids most need to last first."""
    return list(
        Event.objects.filter(group=group, end__gte=ending_from)
        .select_related("area")
        .defer("area__shape")
        .order_by(
            ~Exists(Label.objects.filter(event=OuterRef("pk"))),
            Case(When(standing=Event.Standing.WITHDRAWN, then=1), default=0),
            "id",
        )
    )


def _by_area_name(events: list[Event]) -> dict[str, list[Event]]:
    grouped = defaultdict(list)
    for event in events:
        grouped[event.area.name].append(event)
    return grouped


def _carry_on(alarms: list[Event], stored: list[Event]) -> list[Event]:
    """Update one series' stored events from its alarms. Return the alarms that continue none."""
    pairs = list(zip(alarms, succession.predecessors(alarms, stored), strict=True))
    standing = []
    for alarm, event in pairs:
        if event is not None:
            standing.append(event)
            for name, value in _findings(alarm).items():
                setattr(event, name, value)
    for event in set(stored) - set(standing):
        event.standing = Event.Standing.WITHDRAWN
        event.merged_into = next((e for e in standing if succession.overlap(e, event)), None)
    return [alarm for alarm, event in pairs if event is None]


def _findings(event: Event) -> dict[str, object]:
    return {name: getattr(event, name) for name in _FINDINGS}
