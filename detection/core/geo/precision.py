"""How a post was placed, and how precisely."""

from enum import StrEnum


class Precision(StrEnum):
    """From finest to coarsest."""

    POINT = "point"  # A device's own coordinates.
    NEIGHBOURHOOD = "neighbourhood"  # Also a street, a landmark or a venue.
    CITY = "city"  # Also a town or a village.
    REGION = "region"
    COUNTRY = "country"


class PlacedBy(StrEnum):
    """Where a post's coordinates came from."""

    GPS = "gps"
    PHOTO = "photo"
    TAG = "tag"
    TEXT = "text"
    PROFILE = "profile"


# A region's or a country's centre is not a place: only these can lie in an area.
LOCAL = [Precision.POINT.value, Precision.NEIGHBOURHOOD.value, Precision.CITY.value]
FINENESS = {precision.value: rank for rank, precision in enumerate(reversed(Precision))}
