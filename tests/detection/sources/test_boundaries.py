import io
import zipfile

import numpy as np
import pytest
import shapely

from detection.core.areas import districts
from detection.core.errors import UserError
from detection.sources.boundaries import read_layer

RING = "<LinearRing><coordinates>{0},{0},0 {1},{0},0 {1},{1},0 {0},{1},0</coordinates></LinearRing>"
KML = f"""<?xml version="1.0"?><!-- Saved from a map -->
<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder>
<NetworkLink><Link><href>other.kml</href></Link></NetworkLink>
<Placemark><name>Île</name>
  <ExtendedData><Data name="code"><value>A1</value></Data></ExtendedData>
  <MultiGeometry><Polygon>
    <outerBoundaryIs>{RING.format(1, 4)}</outerBoundaryIs>
    <innerBoundaryIs>{RING.format(2, 3)}</innerBoundaryIs>
  </Polygon></MultiGeometry>
</Placemark></Folder></Document></kml>"""


def as_kmz(text):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("doc.kml", text)
    return packed.getvalue()


@pytest.mark.parametrize("saved", [str, as_kmz])
def test_a_placemark_keeps_its_fields_and_its_hole(write, saved):
    layer = read_layer(write(saved(KML), "areas"))
    assert layer.fields == {"name": ["Île"], "code": ["A1"]}
    assert [shape.area for shape in layer.shapes] == [3 * 3 - 1]


def test_kml_that_is_cut_short_says_so(write):
    with pytest.raises(UserError, match="not valid KML"):
        read_layer(write(KML[:-30], "areas.kml"))


@pytest.mark.parametrize("crs", ["EPSG:3857", "EPSG:27700"])
def test_degrees_under_a_projection_in_metres_are_refused(crs):
    with pytest.raises(UserError, match=r"look like degrees.*--crs EPSG:4326"):
        districts.in_degrees(np.array([shapely.box(-2, 53, -1, 54)]), crs)
