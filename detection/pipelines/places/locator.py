"""The areas in use, ready to locate posts."""

from dataclasses import dataclass

import shapely
from django.contrib.gis.db.models.functions import AsWKB

from detection.core.areas.hulls import Locator
from detection.models import Area


@dataclass(frozen=True)
class StoredAreas:
    """What the database says of areas."""

    shapes: tuple[tuple[int, bool, bytes], ...]  # The id, whether it is part of a town, and WKB.
    outside_id: int

    @classmethod
    def load(cls) -> "StoredAreas":
        rows = Area.objects.on_map().values_list("id", "is_part_of_town", AsWKB("shape"))
        shapes = tuple((area_id, is_part, bytes(wkb)) for area_id, is_part, wkb in rows)
        return cls(shapes, Area.objects.everywhere().id)

    def locator(self) -> Locator:
        shapes = shapely.from_wkb([wkb for _, _, wkb in self.shapes])
        return Locator(
            dict(zip((area_id for area_id, _, _ in self.shapes), shapes, strict=True)),
            outside_id=self.outside_id,
            parts_of_towns=[area_id for area_id, is_part, _ in self.shapes if is_part],
        )


def load_locator() -> Locator:
    return StoredAreas.load().locator()
