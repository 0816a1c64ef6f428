"""What the map draws: the areas' shapes, and each area's strongest events."""

import json
from collections import defaultdict
from typing import Any

from django.conf import settings
from django.contrib.gis.db.models import GeometryField
from django.contrib.gis.db.models.functions import AsGeoJSON
from django.db.models import Func
from django.db.models.functions import Coalesce
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _

from detection.models import Area, Event
from detection.models.area import AreaQuerySet
from detection.models.event import EventQuerySet
from eventsite.dashboard.overview import levels
from eventsite.dashboard.wording import days_between

LISTED = 3
# Beyond this many areas, those with no event are not drawn.
MAX_QUIET_AREAS = 1_000


def features(areas: AreaQuerySet) -> list[dict[str, Any]]:
    """Return GeoJSON, each shape simplified to about a two-hundredth of its own size."""
    outline = Func(
        "shape",
        template="ST_Simplify(%(expressions)s, sqrt(ST_Area(%(expressions)s)) / 200, true)",
        output_field=GeometryField(),
    )
    rows = areas.exclude(shape=None).values_list("id", "name", AsGeoJSON(outline, precision=4))
    return [
        {"type": "Feature", "id": pk, "geometry": json.loads(shape), "properties": {"name": name}}
        for pk, name, shape in rows
    ]


def map_data(events: EventQuerySet, *, with_quiet_areas: bool, focus: str = "") -> dict[str, Any]:
    """Return the map's settings and marks. The areas in use come in a request of their own."""
    marks = _marks(events)
    current = Area.objects.on_map()
    drawn = current.values_list("area_set", flat=True)[: MAX_QUIET_AREAS + 1]
    area_sets = list(drawn) if with_quiet_areas else []
    has_backdrop = 0 < len(area_sets) <= MAX_QUIET_AREAS
    marked = Area.objects.filter(id__in=marks)
    return {
        "marks": marks,
        "features": features(marked.exclude(id__in=current) if has_backdrop else marked),
        "backdrop": reverse("area_shapes", args=area_sets[:1]) if has_backdrop else None,
        "outlines": static("countries.json"),
        "tiles": settings.TILE_URL,
        "focus": focus,
        "words": {
            "list": _("List only this area"),
            "quiet": _("No event among those chosen."),
            "zoomIn": _("Zoom in"),
            "zoomOut": _("Zoom out"),
        },
    }


def _marks(events: EventQuerySet) -> dict[int, dict[str, Any]]:
    """An event that spreads over neighbouring areas counts in each."""
    located = events.exclude(area__shape=None).strongest_first()
    in_area, centres = defaultdict(list), set()
    for pk, area, neighbours in located.values_list("id", "area", "neighbour_ids"):
        centres.add(area)
        for each in (area, *neighbours):
            in_area[each].append(pk)
    listed = Event.objects.filter(id__in={pk for ids in in_area.values() for pk in ids[:LISTED]})
    title = Coalesce("summary__title", "group__name", "area__name")
    shown = {
        pk: (severity, {"title": name, "days": days_between(start, end), "id": pk})
        for pk, severity, name, start, end in listed.values_list(
            "id", "severity", title, "start", "end"
        )
    }
    return {
        area: {
            "count": len(ids),
            "isNeighbour": area not in centres,
            "level": levels.level(shown[ids[0]][0]),
            "events": [shown[pk][1] for pk in ids[:LISTED]],
        }
        for area, ids in in_area.items()
    }
