"""One place of the gazetteer as a value, which can be stored: ids change with GeoNames."""

from dataclasses import dataclass

import polars as pl

from detection.core.geo.gazetteer import Gazetteer
from detection.core.geo.precision import Precision
from detection.core.geo.relations import is_within


@dataclass(frozen=True)
class Place:
    name: str
    full_name: str  # From `Gazetteer.label`, which `scope.look_up` reads back.
    arabic_name: str | None
    country: str | None  # The ISO 3166 code. A user's own place at sea has none.
    precision: str
    lon: float  # The gazetteer's point, never a post's.
    lat: float

    @classmethod
    def of(cls, place_id: int, gazetteer: Gazetteer) -> "Place":
        columns = gazetteer.places.select(
            "name", "arabic_name", "precision", "lon", "lat", country="iso"
        )
        return cls(**columns.row(place_id, named=True), full_name=gazetteer.label(place_id))


def full_names_around(place_id: int, gazetteer: Gazetteer) -> list[str]:
    """Return the full name of the place, then of all that holds it, from the smallest."""
    place = gazetteer.places[[place_id]]
    is_county = (pl.col("precision") == Precision.REGION.value) & pl.col("radius_km").is_not_null()
    counties = gazetteer.places.filter(is_county, pl.col("country").eq_missing(place["country"][0]))
    pairs = place.join(counties, how="cross", suffix="_2").filter(is_within("", "_2"))
    ids = [
        place_id,
        place["town"][0],
        *pairs.sort("radius_km_2", "id_2")["id_2"],
        *place.select("region", "country").row(0),
    ]
    return list(dict.fromkeys(gazetteer.label(each) for each in ids if each is not None))
