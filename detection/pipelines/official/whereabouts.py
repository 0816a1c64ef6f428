"""Where an official series is from: one of the counted areas, or a place of the gazetteer."""

from contextlib import suppress
from functools import lru_cache

from django.contrib.gis.db.models.functions import Centroid
from django.db.models import Q

from detection.core.errors import UserError, printable
from detection.core.geo.place import Place
from detection.core.geo.precision import Precision
from detection.core.geo.scope import look_up
from detection.models import EVERYWHERE, Area
from detection.pipelines.places import local_holidays, place_areas
from detection.sources.gazetteer import world


def known_name(typed: str) -> str:
    """Return the name to store: an area's, or else a place's full name. `Everywhere` has none."""
    if typed.casefold() == EVERYWHERE.casefold():
        return ""
    area = _counted_area(printable(typed))
    return area.name if area else world().label(look_up(typed, world()))


@lru_cache(maxsize=1000)
def _place_id(name: str) -> int | None:
    with suppress(UserError):
        return look_up(name, world())
    return None


def place_id(name: str) -> int | None:
    """Return the place of `world()`. An area has one only if its namesake lies in it."""
    if not name or (found := _place_id(name)) is None:
        return None
    area, place = _counted_area(name), Place.of(found, world())
    point = f"SRID=4326;POINT({place.lon} {place.lat})"
    return None if area and not Area.objects.filter(id=area.id, shape__intersects=point) else found


def area(name: str) -> Area:
    """Return the area that a series' events are in."""
    if counted := _counted_area(name):
        return counted
    found = place_id(name)
    return Area.objects.everywhere() if found is None else place_areas.area_of(found)


def areas_of_posts(name: str) -> list[Area]:
    """Return the counted areas whose posts go beside a series. A country's are all of them."""
    own, found = area(name), place_id(name)
    if own.area_set_id or found is None:
        return [own]
    place = Place.of(found, world())
    if place.precision == Precision.COUNTRY:
        return [Area.objects.everywhere()]
    holds_it = Q(shape__intersects=f"SRID=4326;POINT({place.lon} {place.lat})")
    areas = Area.objects.on_map().annotate(centre=Centroid("shape"))
    return list(areas.filter(holds_it | Q(centre__intersects=own.shape)).defer("shape"))


def holiday_codes(name: str) -> list[str]:
    """Return those of its place or, failing that, of the region that is followed."""
    found = place_id(name)
    return local_holidays.of_region() if found is None else local_holidays.of_place(found, world())


def _counted_area(name: str) -> Area | None:
    return Area.objects.on_map().defer("shape").filter(name__iexact=name).first()
