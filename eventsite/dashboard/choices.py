"""What the menus of areas and keyword groups offer."""

from collections.abc import Iterable, Mapping

from django.db.models import Exists, OuterRef, Q

from detection.models import EVERYWHERE, Area, Event, KeywordGroup


def area_names() -> list[str]:
    """Return the areas in use, and any other place that has an event."""
    has_event = Exists(Event.objects.alarms().filter(area=OuterRef("pk")))
    areas = Area.objects.filter(Q(id__in=Area.objects.on_map()) | has_event).exclude(shape=None)
    return [EVERYWHERE, *areas.order_by("name").values_list("name", flat=True).distinct()]


def groups() -> Iterable[Mapping[str, object]]:
    watched = KeywordGroup.objects.watched().order_by("event_type__name", "name")
    return watched.values("name", "event_type__name")
