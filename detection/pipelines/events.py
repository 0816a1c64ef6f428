"""Detection: from counts to stored alarms and events."""

from dataclasses import asdict
from datetime import date, datetime, timedelta

from detection.core import severity
from detection.core.alarms import find_alarms, is_event
from detection.core.method import Method
from detection.core.series import Calendar
from detection.models import Area, Day, Event, Installation, KeywordGroup
from detection.pipelines import counts, event_posts
from detection.pipelines.locks import Lock, locked
from detection.pipelines.reconcile import reconcile

# A changed day can lengthen an alarm that ended this long before: its quiet C3 days, and one.
_REACH_BACK = timedelta(days=3)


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
            reconcile(group, found, ending_from=ending_from, now=now)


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
                severity=alarm.mu_max,
                post_count=posts,
                author_count=authors or None,
                posts_per_author=ratio,
                post_digest=digest,
                **asdict(alarm),
            )
        )
    return events
