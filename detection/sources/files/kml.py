"""The placemarks of a KML file, as GeoJSON. Its links to other files are never followed."""

import re
from typing import Any
from xml.etree import ElementTree

from detection.sources.files.input_file import InputFile


def is_kml(head: bytes) -> bool:
    return bool(re.match(rb"(?s)(?:\xef\xbb\xbf)?\s*(?:<[?!].*?>\s*)*+<(?:\w+:)?kml\b", head))


def as_geojson(file: InputFile, data: bytes) -> dict[str, Any]:
    if b"<!ENTITY" in data:
        raise file.error("not valid KML: it defines entities")
    try:
        root = ElementTree.fromstring(data.lstrip())
        features = list(map(_feature, root.iterfind(".//{*}Placemark")))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise file.error(f"not valid KML: {error}") from error
    return {"type": "FeatureCollection", "features": features}


def _feature(placemark: ElementTree.Element) -> dict[str, Any]:
    fields = {
        "name": placemark.findtext("{*}name"),
        **{
            one.get("name", ""): one.findtext("{*}value")
            for one in placemark.iterfind(".//{*}Data")
        },
        **{one.get("name", ""): one.text for one in placemark.iterfind(".//{*}SimpleData")},
    }
    polygons = [
        [
            _ring(ring.text or "")
            for side in ("outer", "inner")
            for ring in polygon.iterfind(f"{{*}}{side}BoundaryIs//{{*}}coordinates")
        ]
        for polygon in placemark.iterfind(".//{*}Polygon")
    ]
    shape = {"type": "MultiPolygon", "coordinates": polygons} if polygons else None
    return {"type": "Feature", "properties": fields, "geometry": shape}


def _ring(text: str) -> list[list[float]]:
    """A point is `lon,lat` or `lon,lat,height`."""
    points = re.sub(r"\s*,\s*", ",", text).split()
    return [[float(number) for number in point.split(",")[:2]] for point in points]
