"""Stored events with chosen words, for tests that need no detector."""

from detection.models import Area, Event
from summaries.models import StoryEvent, Summary
from summaries.pipelines.stories.grouping import update_stories
from tests.study import NOW, day


def bare_event(on=0, severity=10, **fields):
    return Event.objects.create(
        kind="topic",
        standing="event",
        area=Area.objects.everywhere(),
        start=day(on),
        end=day(on),
        risen_days=[day(on)],
        post_count=40,
        expected_count=0,
        severity=severity,
        post_digest=0,
        settings={},
        created_at=NOW,
        updated_at=NOW,
        **fields,
    )


def event_about(words, on=0, severity=10):
    event = bare_event(on, severity)
    reword(event, words)
    return event


def reword(event, words):
    """Give the event a new summary, and bring stories up to date."""
    terms = [
        {"text": word, "gist_share": 0.5, "baseline_share": 0, "p_value": 0}
        for word in words.split()
    ]
    Summary(
        event=event,
        event_revision=event.revision,
        title=words,
        gist_size=40,
        terms=terms,
        profile=dict.fromkeys(words.split(), 1),
        gist_top=[],
        summary_top=[[NOW.isoformat(), 1]],
    ).save()
    StoryEvent.objects.filter(event=event).update(event_revision=None)
    update_stories()


def story_of(event):
    return StoryEvent.objects.get(event=event).story
