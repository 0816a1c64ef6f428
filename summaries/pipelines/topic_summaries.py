"""Keeping the timeline of every topic event up to date."""

from django.db.models import F

from detection.core.method import Method
from detection.models import Event
from detection.models.erasure import first_kept_day
from detection.models.event import EventQuerySet
from detection.pipelines.db.locks import locked
from summaries.models.topic_summary import Timeline
from summaries.pipelines.failures import Failures
from summaries.pipelines.locks import SUMMARIES


def summarise_topics(method: Method) -> None:
    # Its words may be those of posts that were erased.
    Timeline.objects.filter(event__standing=Event.Standing.WITHDRAWN).delete()
    failures = Failures()
    for event_id in list(_outdated().values_list("id", flat=True)):
        # Imported here because SciPy is slow to load, and most runs summarise nothing.
        from summaries.pipelines.timelines import frames_of

        with locked(SUMMARIES):
            # Asked again, since another worker may have done it meanwhile.
            for event in _outdated().filter(id=event_id).select_related("topic"):
                with failures.kept(event):
                    frames = frames_of(event, method)
                    Timeline(event=event, event_revision=event.revision, frames=frames).save()
    failures.raise_first()


def _outdated() -> EventQuerySet:
    topics = Event.objects.alarms().filter(topic__isnull=False, start__gte=first_kept_day())
    return topics.exclude(timeline__event_revision=F("revision"))
