"""Keeping the timeline of every topic up to date."""

from dataclasses import dataclass

from django.db.models import F

from detection.core.method import Method
from detection.core.text.remembering import remembering
from detection.models import Event
from detection.models.erasure import first_kept_day
from detection.models.event import EventQuerySet
from summaries.models.topic_summary import Timeline
from summaries.pipelines.event_work import EventWork, Failures


def summarise_topics(method: Method) -> None:
    # Its words may be those of posts that were erased.
    Timeline.objects.filter(event__standing=Event.Standing.WITHDRAWN).delete()
    _Telling(method).run()


@dataclass(frozen=True)
class _Telling(EventWork):
    method: Method

    def outdated(self) -> EventQuerySet:
        topics = Event.objects.alarms().filter(topic__isnull=False, start__gte=first_kept_day())
        return topics.exclude(timeline__event_revision=F("revision")).order_by("start", "id")

    def update(self, events: EventQuerySet, failures: Failures) -> None:
        # Imported here because SciPy is slow to load, and most runs summarise nothing.
        from summaries.pipelines.timelines import frames_of

        with remembering():
            for event in events.select_related("topic"):
                with failures.kept(event):
                    frames = frames_of(event, self.method)
                    Timeline(event=event, event_revision=event.revision, frames=frames).save()
