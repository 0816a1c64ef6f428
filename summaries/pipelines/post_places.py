"""Where an event's posts were sent from, beside where its summary says that it happened."""

from detection.models import Event
from detection.pipelines.events.places import EventPlaces, event_places
from summaries.models import Summary


def places_of_posts(event: Event) -> EventPlaces:
    place = Summary.objects.filter(event=event).values_list("place", flat=True).first()
    return event_places(event, place["full_name"] if place else None)
