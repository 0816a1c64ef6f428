"""The part of an event's page that says where its posts are from, and how that is known."""

from typing import Any

from django import template
from django.utils.translation import gettext_lazy as _

from detection.core.geo.place import Place
from detection.core.geo.precision import PlacedBy, Precision
from detection.models import Event
from eventsite.events.titles import place_name
from summaries.pipelines.post_places import places_of_posts

register = template.Library()
register.filter(place_name)

_WAYS = {
    PlacedBy.GPS: _("The sender's coordinates"),
    PlacedBy.PHOTO: _("A photo's coordinates"),
    PlacedBy.TAG: _("A place tag"),
    PlacedBy.TEXT: _("A place named in the text"),
    PlacedBy.PROFILE: _("The sender's profile"),
}
_LEVELS = {
    Precision.POINT: _("To a point"),
    Precision.NEIGHBOURHOOD: _("To a neighbourhood"),
    Precision.CITY: _("To a town or city"),
    Precision.REGION: _("To a region"),
    Precision.COUNTRY: _("To a country"),
}


@register.inclusion_tag("places/event.html")
def event_places(event: Event) -> dict[str, Any]:
    found = places_of_posts(event)
    ways = [(_WAYS[PlacedBy(way)], count) for way, count in found.placed_by.items()]
    return {
        "places": found,
        "ways": ways + [(_("Not placed"), found.unplaced)] * bool(found.unplaced),
        "levels": [(_LEVELS[Precision(level)], n) for level, n in found.precision.items()],
        "is_mostly_named": 2 * found.placed_by.get(PlacedBy.TEXT, 0) > found.posts - found.unplaced,
    }


@register.filter
def full_place_name(place: Place) -> str:
    """Only the place's own name is translated, so that stands alone."""
    return place.full_name if place_name(place) == place.name else place_name(place)
