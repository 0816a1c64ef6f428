"""The areas in use, ready to locate posts."""

import shapely
from django.contrib.gis.db.models.functions import AsWKB

from detection.core.areas.hulls import Locator
from detection.models import Area


def load_locator() -> Locator:
    rows = list(Area.objects.on_map().values_list("id", "is_part_of_town", AsWKB("shape")))
    shapes = shapely.from_wkb([bytes(wkb) for _, _, wkb in rows])
    return Locator(
        dict(zip((area_id for area_id, _, _ in rows), shapes, strict=True)),
        outside_id=Area.objects.everywhere().id,
        parts_of_towns=[area_id for area_id, is_part, _ in rows if is_part],
    )
