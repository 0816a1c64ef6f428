"""Writing stories. The caller holds the lock."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from django.db.models import F

from detection.models import Event
from summaries.models import Story, StoryEvent

_FIGURES = ("title", "lead", "start", "end", "severity", "event_count")


def move(places: Mapping[int, int], successors: Mapping[int, int]) -> None:
    """Put each event in `places` in its story, and merge each story into its successor."""
    left = StoryEvent.objects.filter(event__in=places).values_list("story", flat=True)
    touched = {*left, *places.values(), *successors, *successors.values()}
    StoryEvent.objects.bulk_create(
        [StoryEvent(event_id=event, story_id=story) for event, story in places.items()],
        update_conflicts=True,
        unique_fields=["event"],
        update_fields=["story"],
    )
    for story, successor in successors.items():
        _succeed(story, successor)
    Story.objects.filter(id__in=touched).update(version=F("version") + 1)
    refresh(touched)


def refresh(story_ids: Collection[int]) -> None:
    """Work out these stories' titles and figures from their standing events."""
    events = (
        Event.objects.events()
        .filter(in_story__story__in=story_ids)
        .select_related("in_story", "summary", "group", "area")
        .defer("area__shape", "summary__profile")
        .strongest_first()
    )
    by_story = defaultdict(list)
    for event in events:
        by_story[event.in_story.story_id].append(event)
    Story.objects.bulk_create(
        [_described(story_id, members) for story_id, members in by_story.items()],
        update_conflicts=True,
        unique_fields=["id"],
        update_fields=_FIGURES,
    )
    emptied = Story.objects.filter(id__in=set(story_ids) - set(by_story))
    emptied.update(lead=None, event_count=0, severity=0)
    for story in emptied.filter(merged_into=None):
        _follow_merged_events(story)


def _described(story_id: int, events: list[Event]) -> Story:
    """The title is that of the strongest event that its terms explain."""
    titles = [event.summary.title for event in events if _is_explained(event)]
    return Story(
        id=story_id,
        title=titles[0] if titles else str(events[0]),
        lead=events[0],
        start=min(event.start for event in events),
        end=max(event.end for event in events),
        severity=events[0].severity,
        event_count=len(events),
    )


def _is_explained(event: Event) -> bool:
    """A purge takes all the top posts, after which only the title shows it."""
    if not hasattr(event, "summary"):
        return False
    summary = event.summary
    return bool(summary.summary_top) or (not summary.gist_top and summary.title != str(event))


def _succeed(story_id: int, successor_id: int) -> None:
    StoryEvent.objects.filter(story=story_id).update(story=successor_id)
    Story.objects.filter(merged_into=story_id).update(merged_into=successor_id)
    Story.objects.filter(id=story_id).update(merged_into=successor_id)


def _follow_merged_events(story: Story) -> None:
    """If a story's last event became part of another event, the story goes with it."""
    successors = StoryEvent.objects.filter(event__merged__in_story__story=story).exclude(
        story=story
    )
    if successor := successors.order_by("story").first():
        _succeed(story.id, successor.story_id)
