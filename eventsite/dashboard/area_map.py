"""What the map draws: the areas' shapes, and each area's strongest events."""

import json
from typing import Any

from django.conf import settings
from django.contrib.gis.db.models import GeometryField
from django.contrib.gis.db.models.functions import AsGeoJSON
from django.db.models import Count, F, Func, Window
from django.db.models.functions import RowNumber
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _

from detection.models import Area, Event
from detection.models.area import AreaQuerySet
from detection.models.event import EventQuerySet
from eventsite.dashboard import levels
from eventsite.dashboard.wording import days_of
from eventsite.reports import title_of

LISTED_EVENTS = 4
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
    strongest = (
        events.exclude(area__shape=None)
        .annotate(
            in_area=Window(Count("id"), partition_by=F("area")),
            rank=Window(RowNumber(), partition_by=F("area"), order_by=("-severity", "id")),
        )
        .filter(rank__lte=LISTED_EVENTS)
        .select_related("group", "area", "summary")
        .defer("area__shape", "settings", "summary__terms")
        .order_by("rank")
    )
    marks: dict[int, dict[str, Any]] = {}
    for event in strongest:
        _mark(marks, event.area_id, event)["count"] = event.in_area
    spread = events.exclude(neighbour_ids=[]).select_related("group", "area", "summary")
    for cluster in spread.defer("area__shape").strongest_first():
        for area_id in cluster.neighbour_ids:
            _mark(marks, area_id, cluster)["count"] += 1
    return marks


def _mark(marks: dict[int, dict[str, Any]], area_id: int, event: Event) -> dict[str, Any]:
    mark = marks.setdefault(area_id, {"count": 0, "level": 0, "events": []})
    mark["level"] = max(mark["level"], levels.level(event.severity))
    if len(mark["events"]) < LISTED_EVENTS:
        url = reverse("event", args=[event.id])
        mark["events"].append({"title": title_of(event), "days": days_of(event), "url": url})
    return mark
