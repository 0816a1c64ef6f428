"""What the map draws: each story at its place, over the areas' shapes."""

import json
from typing import Any

from django.conf import settings
from django.contrib.gis.db.models import GeometryField
from django.contrib.gis.db.models.functions import AsGeoJSON, PointOnSurface
from django.db.models import Func
from django.db.models.functions import Coalesce
from django.templatetags.static import static
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from detection.core.geo.place import Place
from detection.core.geo.precision import LOCAL
from detection.models import Area, Event
from detection.models.area import AreaQuerySet
from detection.models.event import EventQuerySet
from eventsite.dashboard.overview import levels
from eventsite.dashboard.overview.ranking import story_leads
from eventsite.dashboard.wording import days_between
from eventsite.events.titles import for_reader, place_name

# How many stories a popup lists.
LISTED = 5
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


def map_data(events: EventQuerySet, *, with_quiet_areas: bool) -> dict[str, Any]:
    """Return the map's settings and marks. The areas in use come in a request of their own."""
    marks, unplaced = _marks(events)
    current = Area.objects.on_map()
    drawn = current.values_list("area_set", flat=True)[: MAX_QUIET_AREAS + 1]
    area_sets = list(drawn) if with_quiet_areas else []
    has_backdrop = 0 < len(area_sets) <= MAX_QUIET_AREAS
    risen = {area for mark in marks for area in mark["areas"]}
    marked = Area.objects.filter(id__in=risen).exclude(area_set=None)
    return {
        "marks": marks,
        "unplaced": unplaced,
        "listed": LISTED,
        "features": features(marked.exclude(id__in=current) if has_backdrop else marked),
        "backdrop": reverse("area_shapes", args=area_sets[:1]) if has_backdrop else None,
        "outlines": static("countries.json"),
        "tiles": settings.TILE_URL,
        "words": {
            "list": _("List only:"),
            "zoomIn": _("Zoom in"),
            "zoomOut": _("Zoom out"),
        },
    }


def map_of_areas() -> dict[str, Any]:
    """Return a map of every area in use, however many there are, and of no events."""
    area_set = Area.objects.on_map().values_list("area_set", flat=True).first()
    backdrop = area_set and reverse("area_shapes", args=[area_set])
    return map_data(Event.objects.none(), with_quiet_areas=False) | {"backdrop": backdrop}


def _marks(events: EventQuerySet) -> tuple[list[dict[str, Any]], int]:
    """Return a mark for each place that has stories, strongest first, and how many have none.

    A story stands where its strongest event happened or, if that is not known, in its area.
    """
    title = Coalesce("summary__title", "group__name", "area__name")
    leads = list(
        story_leads(events)
        .strongest_first()
        .values(
            "id",
            "severity",
            "start",
            "end",
            "area",
            "neighbour_ids",
            "summary__place",
            "summary__what",
            "group__name",
            title=title,
        )
    )
    in_areas = area_spots({lead["area"] for lead in leads if not lead["summary__place"]})
    marks: dict[str, dict[str, Any]] = {}
    unplaced = 0
    for lead in leads:
        place = Place(**lead["summary__place"]) if lead["summary__place"] else None
        if not (spot := _place_spot(place) if place else in_areas.get(lead["area"])):
            unplaced += 1
            continue
        blank = {"level": levels.level(lead["severity"]), "ids": [], "stories": [], "areas": []}
        mark = marks.setdefault(spot["key"], spot | blank)
        mark["ids"].append(lead["id"])
        mark["areas"] = sorted({*mark["areas"], lead["area"], *lead["neighbour_ids"]})
        if len(mark["stories"]) < LISTED:
            days = days_between(lead["start"], lead["end"])
            said = for_reader(lead["title"], lead["summary__what"], lead["group__name"], place)
            mark["stories"].append(
                {"days": days, "id": lead["id"], "title": said, "severity": lead["severity"]}
            )
    return list(marks.values()), unplaced


def _place_spot(place: Place) -> dict[str, Any]:
    return {
        "key": place.full_name,
        "name": place_name(place),
        "point": [place.lat, place.lon],
        "outline": None if place.precision in LOCAL else _outline_address(place.full_name),
    }


def area_spots(ids: set[int]) -> dict[int, dict[str, Any]]:
    areas = Area.objects.filter(id__in=ids).exclude(shape=None)
    return {
        pk: {
            "key": name,
            "name": name,
            "point": [point.y, point.x],
            "outline": _outline_address(full_name) if full_name else None,
        }
        for pk, name, full_name, point in areas.values_list(
            "id", "name", "place", PointOnSurface("shape")
        )
    }


def _outline_address(full_name: str) -> str:
    return f"{reverse('place_outline')}?{urlencode({'name': full_name})}"
