"""Detection: from counts to stored alarms and events."""

from collections import defaultdict
from dataclasses import asdict
from datetime import date, datetime, timedelta

from django.db.models import Case, Exists, OuterRef, When

from detection.core import severity, succession
from detection.core.alarms import find_alarms, is_event
from detection.core.method import Method
from detection.core.series import Calendar
from detection.models import Area, Day, Event, Installation, KeywordGroup, Label
from detection.pipelines import counts, event_posts
from detection.pipelines.locks import Lock, locked

# A changed day can lengthen an alarm that ended this long before: its quiet C3 days, and one.
_REACH_BACK = timedelta(days=3)
_FINDINGS = (
    *("standing", "merged_into_id", "area_id", "start", "end", "risen_days", "post_count"),
    *("author_count", "posts_per_author", "expected_count", "c2", "c3", "mu_max"),
    *("post_digest", "settings"),
)


def detect_events(method: Method, *, now: datetime) -> None:
    """Bring counts and alarms up to date. No score depends on a later day, so alarms that ended
    well before the first changed day are left alone.
    """
    with locked(Lock.POSTS):
        changed_days = counts.recount()
        installation = Installation.load()
        settings = asdict(method) | {"time_zone": installation.time_zone}
        if installation.method != settings:
            ending_from = date.min
            installation.method = settings
            installation.save()
        elif changed_days:
            ending_from = changed_days[0] - _REACH_BACK
        else:
            return
        if not (calendar := Day.objects.calendar()):
            return
        areas = list(Area.objects.current().defer("shape").order_by("id"))
        for group in KeywordGroup.objects.order_by("id"):
            found = _find(calendar, group, areas, method, ending_from)
            for event in found:
                event.settings = settings
            _reconcile(found, _stored(group, ending_from), now)


def _find(
    calendar: Calendar, group: KeywordGroup, areas: list[Area], method: Method, ending_from: date
) -> list[Event]:
    """Return the group's alarms as unsaved events."""
    series = counts.load_series(calendar, group.id, [area.id for area in areas])
    alarms = [(areas[row], a) for row, a in find_alarms(series, method, ending_from=ending_from)]
    tallies = event_posts.tally(group.id, [(area, a.start, a.end) for area, a in alarms])
    events = []
    for (area, alarm), (posts, authors, unsigned, digest) in zip(
        alarms, tallies.rows(), strict=True
    ):
        ratio = severity.posts_per_author(posts, authors, unsigned)
        passes = is_event(alarm.mu_max, ratio, method)
        events.append(
            Event(
                group=group,
                area=area,
                standing=Event.Standing.EVENT if passes else Event.Standing.ALARM,
                post_count=posts,
                author_count=authors or None,
                posts_per_author=ratio,
                post_digest=digest,
                **asdict(alarm),
            )
        )
    return events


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


def _reconcile(found: list[Event], stored: list[Event], now: datetime) -> None:
    """Save what was found over what was stored, and withdraw what no longer stands.

    Series are paired by their area's name, so events outlast a new set of areas.
    """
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
