"""One place of the gazetteer as a value, which can be stored: ids change with GeoNames."""

from dataclasses import dataclass

from detection.core.geo.gazetteer import Gazetteer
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


def ids_around(place_id: int, gazetteer: Gazetteer) -> list[int]:
    """Return the place, then all that holds it, from the smallest."""
    place = gazetteer.places[[place_id]]
    pairs = place.join(gazetteer.counties, on="country", suffix="_2").filter(is_within("", "_2"))
    ids = [
        place_id,
        place["town"][0],
        *pairs.sort("radius_km_2", "id_2")["id_2"],
        *place.select("region", "country").row(0),
    ]
    return [each for each in dict.fromkeys(ids) if each is not None]


def full_names_around(place_id: int, gazetteer: Gazetteer) -> list[str]:
    return list(dict.fromkeys(map(gazetteer.label, ids_around(place_id, gazetteer))))
