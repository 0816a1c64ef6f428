"""What the map draws: the areas, each with its alarms."""

import json
from collections import defaultdict
from typing import Any

from django.conf import settings
from django.contrib.gis.db.models.functions import AsGeoJSON
from django.db.models import Count, F, Window
from django.db.models.functions import RowNumber
from django.templatetags.static import static
from django.urls import reverse

from detection.models.area import AreaQuerySet
from detection.models.event import EventQuerySet
from eventsite.reports import title_of

LISTED_EVENTS = 5


def map_data(areas: AreaQuerySet, events: EventQuerySet) -> dict[str, Any]:
    """Return the map's settings, and its areas as GeoJSON with the strongest of these events."""
    strongest = (
        events.annotate(
            in_area=Window(Count("id"), partition_by=F("area")),
            rank=Window(RowNumber(), partition_by=F("area"), order_by=("-mu_max", "id")),
        )
        .filter(rank__lte=LISTED_EVENTS)
        .select_related("group", "area", "summary")
        .defer("area__shape")
        .order_by("rank")
    )
    found: dict[int, dict[str, Any]] = defaultdict(lambda: {"count": 0, "mu_max": 0, "events": []})
    for event in strongest:
        area = found[event.area_id]
        area.update(count=event.in_area, mu_max=max(area["mu_max"], event.severity))
        url = reverse("event", args=[event.id])
        area["events"].append({"title": title_of(event), "start": event.start, "url": url})
    shapes = areas.exclude(shape=None).values_list("id", "name", AsGeoJSON("shape", precision=4))
    features = [
        {"type": "Feature", "geometry": json.loads(shape), "properties": {"name": name} | found[pk]}
        for pk, name, shape in shapes
    ]
    return {
        "areas": {"type": "FeatureCollection", "features": features},
        "outlines": static("countries.json"),
        "tiles": settings.TILE_URL,
    }
