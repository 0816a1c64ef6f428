"""Storing newly found alarms so that events keep their ids and labels."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date, datetime

from django.db.models import Case, Exists, OuterRef, When

from detection.core.alarms import succession
from detection.models import Event, Label, Triage
from detection.models.erasure import first_kept_day
from detection.models.event import EventQuerySet
from detection.models.overrule import Overrule
from detection.pipelines.events.moves import new_areas
from detection.pipelines.review import triage

_FINDINGS = (
    *("standing", "merged_into_id", "area_id", "start", "end", "risen_days", "post_count"),
    *("author_count", "posts_per_author", "expected_count", "c2", "c3", "mu_max"),
    *("severity", "post_digest", "settings", "scope", "neighbour_ids", "is_provisional"),
    *("set_aside", "voice_count", "probability", "false_events_per_month", "group_id", "rise"),
    "outbreak",
)


def reconcile(found: list[Event], *, ending_from: date, starting_from: date, now: datetime) -> None:
    """Save what was found over what was stored, and withdraw what no longer stands.

    Events follow their posts into a new set of areas. An alarm that starts before `starting_from`
    has lost posts to a purge, and is final.
    """
    found = [event for event in found if event.start >= starting_from]
    stored = _stored(ending_from, starting_from)
    _save(found, stored, now, new_areas(found, stored))


def reconcile_official(found: list[Event], *, now: datetime) -> None:
    """Do the same for all the events of official series."""
    stored = lasting_first(Event.objects.filter(series__isnull=False))
    _save(found, list(stored), now)


def reconcile_outbreaks(found: list[Event], *, now: datetime) -> None:
    """Do the same for all outbreaks that reach into kept days, and give each found one its id."""
    stored = lasting_first(Event.objects.outbreaks().filter(end__gte=first_kept_day()))
    _save(found, list(stored.select_related("area", "merged_into").defer("area__shape")), now)


def _save(
    found: list[Event], stored: list[Event], now: datetime, moves: Mapping[int, int] | None = None
) -> None:
    before = {event.id: _findings(event) for event in stored}
    were_events = [e for e in stored if e.standing == Event.Standing.EVENT or _has_spread(e)]
    found_in = _by_series(found, {})
    stored_in = _by_series(stored, moves or {})
    new = [
        event
        for name in found_in | stored_in
        for event in _carry_on(found_in[name], stored_in[name])
    ]
    for event in new:
        event.created_at = event.updated_at = now
    Event.objects.bulk_create(new, batch_size=1000)
    _withdraw_into_wider([e for e in were_events if not e.is_official], [*stored, *new])
    changed = [event for event in stored if _findings(event) != before[event.id]]
    for event in changed:
        event.revision += 1
        event.updated_at = now
    Event.objects.bulk_create(
        changed,
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=[*_FINDINGS, "revision", "updated_at"],
        batch_size=1000,
    )
    triage.hand_on([e for e in changed if e.merged_into_id != before[e.id]["merged_into_id"]])


def lasting_first(events: EventQuerySet) -> EventQuerySet:
    """Order events of either kind by how much their ids need to last, and add `is_overruled`."""
    in_hand = Triage.objects.in_hand().filter(event=OuterRef("pk"))
    overruled = Overrule.objects.filter(event=OuterRef("pk"))
    return events.annotate(is_overruled=Exists(overruled)).order_by(
        ~Exists(in_hand),
        ~Exists(Label.objects.filter(event=OuterRef("pk"))),
        "-is_overruled",
        Case(*(When(standing=standing, then=n) for n, standing in enumerate(Event.Standing))),
        "id",
    )


def _stored(ending_from: date, starting_from: date) -> list[Event]:
    alarms = Event.objects.of_keywords().filter(end__gte=ending_from, start__gte=starting_from)
    return list(lasting_first(alarms).select_related("area", "merged_into").defer("area__shape"))


def _by_series(events: list[Event], moves: Mapping[int, int]) -> dict[object, list[Event]]:
    """A daily official series has its waves apart, since they hold its shorter rises."""
    grouped = defaultdict[object, list[Event]](list)
    for event in events:
        if event.is_official:
            is_apart = event.rise["days"] == 1 and bool(event.rise["stage"])
            grouped[event.series_id, is_apart].append(event)
        elif event.is_outbreak:
            is_background = event.outbreak_findings["is_background"]
            grouped[event.group_id, event.area_id, is_background].append(event)
        else:
            grouped[event.group_id, moves.get(event.id, event.area_id)].append(event)
    return grouped


def _carry_on(alarms: list[Event], stored: list[Event]) -> list[Event]:
    """Update one series' stored events from its alarms. Return the alarms that continue none."""
    pairs = list(zip(alarms, succession.predecessors(alarms, stored), strict=True))
    standing = []
    for alarm, event in pairs:
        if event is not None:
            standing.append(event)
            alarm.id = event.id
            for name, value in _findings(alarm).items():
                setattr(event, name, value)
            if event.set_aside and getattr(event, "is_overruled", False):
                event.standing = Event.Standing.EVENT
    for event in set(stored) - set(standing):
        event.standing, event.is_provisional = Event.Standing.WITHDRAWN, False
        event.merged_into = next((e for e in standing if succession.overlap(e, event)), None)
    return [alarm for alarm, event in pairs if event is None]


def _has_spread(event: Event) -> bool:
    return event.merged_into is not None and _holds(event.merged_into, event)


def _holds(wider: Event, event: Event) -> bool:
    """Whether the first is everywhere, or is another series that shares an area with the second."""
    if event.scope == Event.Scope.NATIONWIDE or wider.area_id == event.area_id:
        return False
    areas = {event.area_id, *event.neighbour_ids}
    return wider.scope == Event.Scope.NATIONWIDE or bool(
        areas & {wider.area_id, *wider.neighbour_ids}
    )


def _withdraw_into_wider(were_events: list[Event], alarms: list[Event]) -> None:
    """Merge each event that is now only part of a rise everywhere, or of a cluster, into that."""
    standing = defaultdict(list)
    for alarm in sorted(alarms, key=lambda a: (a.scope == Event.Scope.NATIONWIDE, a.start)):
        if alarm.standing == Event.Standing.EVENT:
            standing[alarm.group_id].append(alarm)
    for event in were_events:
        is_gone = event.standing == Event.Standing.WITHDRAWN and not event.merged_into_id
        # Beside a rise everywhere more is expected of an area, so its own alarm may merely weaken.
        is_part = event.standing == Event.Standing.ALARM and (
            event.set_aside == Event.SetAside.NATIONWIDE
            or (not event.set_aside and event.false_events_per_month is not None)
        )
        wider = (e for e in standing[event.group_id] if _holds(e, event))
        if (is_gone or is_part) and (
            into := next((e for e in wider if succession.overlap(e, event)), None)
        ):
            event.standing, event.is_provisional = Event.Standing.WITHDRAWN, False
            event.merged_into = into


def _findings(event: Event) -> dict[str, object]:
    return {name: getattr(event, name) for name in _FINDINGS}
