"""People's corrections to stories. The events that they place are pinned, so a correction lasts."""

from collections.abc import Collection
from datetime import datetime

from django.utils.translation import gettext as _

from detection.core.errors import UserError
from detection.models import Event
from detection.pipelines.db.locks import locked
from detection.pipelines.review.triage import StaleEditError, note
from summaries.models import Story, StoryEvent
from summaries.pipelines.locks import SUMMARIES
from summaries.pipelines.stories.story_store import move


def merge(one: Story, other: Story, user_id: int, *, now: datetime) -> Story:
    """Make two stories one, under the older id. Each has the `version` that the person saw."""
    if one.id == other.id:
        raise UserError(_("A story cannot be merged with itself."))
    kept, gone = sorted((one, other), key=lambda story: story.id)
    with locked(SUMMARIES):
        _settle(kept)
        _settle(gone)
        for event in Event.objects.events().filter(in_story__story__in=(kept, gone)):
            note(event, user_id, f"merged story {gone.id} into story {kept.id}", now=now)
        move({}, {gone.id: kept.id})
    return kept


def split(story: Story, event_ids: Collection[int], user_id: int, *, now: datetime) -> Story:
    """Move these events to a new story, and return it. `story` has the `version` that was seen."""
    with locked(SUMMARIES):
        _settle(story)
        standing = Event.objects.events().filter(in_story__story=story)
        leaving = list(standing.filter(id__in=event_ids))
        if len(leaving) < len(set(event_ids)):
            raise StaleEditError
        if not 0 < len(leaving) < standing.count():
            raise UserError(_("Choose some of the story's events, but not all."))
        new = Story.objects.create()
        for event in leaving:
            note(event, user_id, f"moved it from story {story.id} to story {new.id}", now=now)
        move(dict.fromkeys(event_ids, new.id), {})
    return new


def _settle(story: Story) -> None:
    if not Story.objects.current().filter(id=story.id, version=story.version).exists():
        raise StaleEditError
    StoryEvent.objects.filter(story=story).update(is_pinned=True)
