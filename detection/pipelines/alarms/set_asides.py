"""Which of the calibrated detector's alarms are events, and why a strong one is not."""

from collections import defaultdict
from datetime import date

from detection.core.alarms import succession
from detection.models import Event
from detection.pipelines.alarms.post_checks import PostChecks


def decide(alarms: list[Event], workload: float, ending_from: date, source: str) -> None:
    """Give these unsaved alarms, which are all that end from that day on, their standing.

    One that the detector set aside for repeating another stays so only if that other is an event.
    """
    checks = PostChecks(source, ending_from)
    repeats = [alarm for alarm in alarms if alarm.set_aside]
    _judge([alarm for alarm in alarms if not alarm.set_aside], workload, checks)
    first = min((alarm.start for alarm in repeats), default=ending_from)
    earlier = Event.objects.events().of_keywords().filter(end__gte=first, end__lt=ending_from)
    by_group = defaultdict(list)
    for alarm in [*alarms, *earlier]:
        by_group[alarm.group_id].append(alarm)
    for is_nationwide in (True, False):
        alone = [
            alarm
            for alarm in repeats
            if (alarm.scope == Event.Scope.NATIONWIDE) == is_nationwide
            and not any(_stands_for(other, alarm) for other in by_group[alarm.group_id])
        ]
        _judge(alone, workload, checks)
    checks.save()


def _stands_for(other: Event, alarm: Event) -> bool:
    return (
        other.standing == Event.Standing.EVENT
        and succession.overlap(other, alarm)
        and (other.scope == Event.Scope.NATIONWIDE) != (alarm.scope == Event.Scope.NATIONWIDE)
    )


def _judge(alarms: list[Event], workload: float, checks: PostChecks) -> None:
    for alarm in alarms:
        alarm.set_aside = ""
    rare = [alarm for alarm in alarms if (alarm.false_events_per_month or 0) <= workload]
    for alarm, reason in checks.reasons(rare):
        alarm.set_aside = reason
        if not reason:
            alarm.standing = Event.Standing.EVENT
