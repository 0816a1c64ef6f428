"""The public holidays that apply to a place, and to the region that is followed."""

from datetime import date, timedelta

import polars as pl

from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.place import Place, full_names_around
from detection.core.text.greetings import only_mark_holiday
from detection.pipelines.places import region
from detection.sources import holidays

_NEAR = timedelta(days=2)


def of_region() -> list[str]:
    """Return the codes for `holidays_of`. With no region there are none."""
    stored = region.Stored.load()
    if not stored.followed:
        return []
    scope = stored.scope()
    return sorted({code for each in scope.ids for code in of_place(each, scope.gazetteer)})


def is_only_marked(texts: pl.Series, first: date, last: date) -> bool:
    """Whether these posts only mark one of the holidays near their days."""
    return bool(names := names_near(first, last)) and only_mark_holiday(texts, names)


def names_near(first: date, last: date) -> set[str]:
    """Return the names of the region's holidays on these days, or within two of them."""
    codes = of_region()
    return holidays.names_between(codes, first - _NEAR, last + _NEAR) if codes else set()


def of_place(place_id: int, gazetteer: Gazetteer) -> list[str]:
    """Return its one code, or none if its country's holidays are not known."""
    names = [name.split(",")[0] for name in full_names_around(place_id, gazetteer)]
    return holidays.codes_for(Place.of(place_id, gazetteer).country or "", names)
