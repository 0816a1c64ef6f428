"""What bears on an event: its keyword group elsewhere and earlier, its neighbours, its story."""

from collections import Counter
from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import Prefetch, Q, QuerySet

from detection.models import Area, Event
from detection.models.event import EventQuerySet
from eventsite.accounts.blindness import visible_labels
from summaries.models import Story

LISTED = 6
OFFERED_STORIES = 40
_MERGE_REACH = timedelta(days=30)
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
        .filter(series=event.series_id)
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


def neighbours(event: Event) -> QuerySet[Area]:
    return Area.objects.filter(id__in=event.neighbour_ids).order_by("name").only("name")


def successor(event: Event) -> Event | None:
    """Return the event that a withdrawn one goes on as, through any number of mergers."""
    passed = [event]
    while (later := passed[-1].merged_into) and later not in passed:
        passed.append(later)
    return passed[-1] if passed[1:] else None


def predecessors(event: Event) -> list[Event]:
    """Return the events that were withdrawn into this one, if anyone had worked on them."""
    worked_on = Event.objects.filter(merged_into=event, actions__isnull=False).distinct()
    return list(worked_on.select_related("group", "area").defer("area__shape").order_by("id"))


def rest_of_story(story: Story, event: Event) -> EventQuerySet:
    return story_events(story).exclude(id=event.id)[:LISTED]


def story_events(story: Story) -> EventQuerySet:
    events = Event.objects.events().filter(in_story__story=story).strongest_first()
    return events.select_related("summary", "group", "area").defer("area__shape")


def nearby_stories(story: Story) -> list[Story]:
    """Return the stories that this one might be merged with, the nearest in time first."""
    if not (start := story.start) or not (end := story.end):
        return []
    near = Story.objects.current().exclude(id=story.id).order_by("-severity", "id")
    near = near.filter(end__gte=start - _MERGE_REACH, start__lte=end + _MERGE_REACH)
    near = near.select_related("lead__summary", "lead__group", "lead__area").defer(
        "lead__area__shape", "lead__summary__profile", "lead__summary__lowest_ids"
    )

    def gap(other: Story) -> timedelta:
        return max((other.start or end) - end, start - (other.end or start), timedelta(0))

    return sorted(near, key=gap)[:OFFERED_STORIES]
