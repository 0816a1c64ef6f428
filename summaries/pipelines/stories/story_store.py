"""Writing stories. The caller holds the lock."""

from collections.abc import Collection, Mapping

from django.db.models import Count, F, Max, Min, QuerySet, Window

from detection.models import Event, Import
from summaries.models import Story, StoryEvent, StoryMove
from summaries.pipelines.stories.borrowed_news import borrow_news

_FIGURES = ("title", "lead", "start", "end", "severity", "event_count")


def move(places: Mapping[int, int], successors: Mapping[int, int]) -> None:
    """Put each event in `places` in its story, and merge each story into its successor."""
    left = StoryEvent.objects.filter(event__in=places).values_list("story", flat=True)
    _note_leaving(StoryEvent.objects.filter(event__in=places))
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


def take_back_moves(import_id: int) -> None:
    """Return events to the stories that they were in before this import, to be placed afresh.

    What people have pinned stays.
    """
    moves = StoryMove.objects.filter(last_import_id__gte=import_id)
    free = moves.filter(event__in_story__is_pinned=False).order_by("-id")
    places = dict(free.values_list("event", "story"))
    Story.objects.filter(id__in=places.values()).update(merged_into=None)
    last = moves.aggregate(id=Max("id", default=0))["id"]
    StoryEvent.objects.filter(event__in=places).update(event_revision=None)
    move(places, {})
    moves.filter(id__gt=last).delete()


def _note_leaving(members: QuerySet[StoryEvent]) -> None:
    if last := Import.objects.aggregate(id=Max("id"))["id"]:
        StoryMove.objects.bulk_create(
            StoryMove(event_id=event, story_id=story, last_import_id=last)
            for event, story in members.values_list("event", "story")
        )


def refresh(story_ids: Collection[int]) -> None:
    """Work out these stories' titles, figures and first articles from their standing events."""
    described = _described(story_ids)
    Story.objects.bulk_create(
        described, update_conflicts=True, unique_fields=["id"], update_fields=_FIGURES
    )
    emptied = Story.objects.filter(id__in=set(story_ids) - {story.id for story in described})
    emptied.update(lead=None, event_count=0, severity=0)
    for story in emptied.filter(merged_into=None):
        _follow_merged_events(story)
    borrow_news(story_ids)


def _described(story_ids: Collection[int]) -> list[Story]:
    """The database does the sums, since a story may have thousands of events."""
    story = F("in_story__story")
    events = Event.objects.events().filter(in_story__story__in=story_ids).annotate(story_id=story)
    strongest = events.order_by("story_id", *events.strongest_first().query.order_by)
    leads = strongest.annotate(
        first=Window(Min("start"), story),
        last=Window(Max("end"), story),
        size=Window(Count("id"), story),
        title=F("summary__title"),
    ).distinct("story_id")
    return [
        Story(
            id=lead.story_id,
            title=lead.title or str(lead),
            lead=lead,
            start=lead.first,
            end=lead.last,
            severity=lead.severity,
            event_count=lead.size,
        )
        for lead in leads.select_related("group", "area").defer("area__shape")
    ]


def _succeed(story_id: int, successor_id: int) -> None:
    _note_leaving(StoryEvent.objects.filter(story=story_id))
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
