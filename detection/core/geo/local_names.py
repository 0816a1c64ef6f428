"""What each supported language calls a place."""

from collections.abc import Mapping
from functools import cache
from typing import Protocol

import polars as pl

from detection.core.geo.precision import Precision
from detection.core.languages import folders

# The gazetteer itself has their names for countries.
_BUILT_IN = ("en", "ar")
_TOWN = "town"


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def arabic_name(self) -> str | None: ...
    @property
    def country(self) -> str | None: ...
    @property
    def precision(self) -> str: ...


def name_in(place: Named, code: str) -> str:
    """Return the place's name for a reader of this language or, failing that, the gazetteer's."""
    language = folders.supported().get(code)
    if code == "ar" and place.arabic_name:
        return place.arabic_name
    if not language or code == folders.ENGLISH or not place.country:
        return place.name
    if place.precision == Precision.COUNTRY.value:
        return _countries(code).get(place.country, place.name)
    level = Precision.REGION.value if place.precision == Precision.REGION.value else _TOWN
    return language.place_names.get((place.country, level, place.name), [place.name])[0]


def listed(places: pl.DataFrame) -> pl.DataFrame:
    """Return `id` and `name` from the folders' lists. Of two namesakes, the larger is meant."""
    rows = [
        (*place, name)
        for language in folders.supported().values()
        for place, names in language.place_names.items()
        for name in names
    ]
    names = pl.DataFrame(rows, ["iso", "level", "name", "local"], orient="row")
    level = pl.when(pl.col("town").is_null()).then("precision").otherwise(pl.lit(_TOWN))
    found = places.with_columns(level=level).join(names, on=["iso", "level", "name"])
    is_largest = pl.col("population") == pl.col("population").max().over("iso", "level", "name")
    return found.filter(is_largest).select("id", name="local")


def of_countries(places: pl.DataFrame) -> pl.DataFrame:
    """Return `id` and `name` of each country in each language."""
    codes = (code for code in folders.supported() if code not in _BUILT_IN)
    rows = [row for code in codes for row in _countries(code).items()]
    names = pl.DataFrame(rows, ["iso", "name"], orient="row")
    countries = places.filter(pl.col("precision") == Precision.COUNTRY.value).select("id", "iso")
    return countries.join(names, on="iso").select("id", "name")


@cache
def _countries(code: str) -> Mapping[str, str]:
    """From Unicode CLDR."""
    from babel import Locale, localedata

    return dict(Locale(code).territories) if localedata.exists(code) else {}
