import gzip
import json
import zipfile

import numpy as np
import pyogrio
import pytest
import shapely
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models import Area, AreaSet
from detection.pipelines.places import areas
from detection.pipelines.places.locator import load_locator
from detection.sources.files.input_file import InputFile
from tests.study import NOW, posts_on

pytestmark = pytest.mark.django_db

LEEDS = shapely.box(-1.7, 53.7, -1.4, 53.9)
LEEDS_ON_THE_GRID = shapely.box(420_000, 425_000, 440_000, 445_000)


def geojson(*features, **members):
    return json.dumps(
        members
        | {
            "type": "FeatureCollection",
            "features": [
                {
                    "type": "Feature",
                    "properties": fields,
                    "geometry": shape and getattr(shape, "__geo_interface__", shape),
                }
                for fields, shape in features
            ],
        }
    )


def save(path, shape, name="Leeds", **options):
    fields = [np.array(["E08"], object), np.array([name], object)]
    wkb = shapely.to_wkb([shape])
    pyogrio.raw.write(path, wkb, fields, ["LADCD", "LADNM"], geometry_type="Polygon", **options)
    return path


def zipped(folder, without=()):
    with zipfile.ZipFile(folder / "upload", "w") as archive:
        for path in folder.glob("lad.*"):
            if path.suffix not in without:
                archive.write(path, f"export/{path.name.upper()}")
                archive.writestr(f"__MACOSX/export/._{path.name}", "resource fork")
    return folder / "upload"


def load(file, **options):
    return areas.import_areas(
        file if isinstance(file, InputFile) else InputFile(file), now=NOW, **options
    )


def area_at(lon, lat):
    return Area.objects.get(id=load_locator().locate(np.array([lon]), np.array([lat]))[0]).name


TOPOJSON = {
    "type": "Topology",
    "transform": {"scale": [0.1, 0.1], "translate": [-1.7, 53.7]},
    "arcs": [[[0, 0], [3, 0], [0, 2], [-3, 0], [0, -2]]],
    "objects": {
        "lad": {
            "type": "GeometryCollection",
            "geometries": [
                {"type": "Polygon", "arcs": [[0]], "id": "E08", "properties": {"n": "Leeds"}}
            ],
        }
    },
}
GRID = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::27700"}}


@pytest.mark.parametrize(
    "content",
    [
        pytest.param("\ufeff" + geojson(({"code": "E08", "Name": " Leeds "}, LEEDS)), id="BOM"),
        pytest.param(gzip.compress(geojson(({"name": "Leeds"}, LEEDS)).encode()), id="gzip"),
        pytest.param(geojson(({"name": "Leeds"}, LEEDS_ON_THE_GRID), crs=GRID), id="projected"),
        pytest.param(json.dumps(TOPOJSON), id="TopoJSON"),
    ],
)
def test_json_boundaries(write, content):
    load(write(content, "upload"))
    assert (area_at(-1.55, 53.8), area_at(-1.0, 53.8)) == ("Leeds", "Everywhere")


@pytest.mark.parametrize("form", ["gpkg", "shp", "zip", "folder"])
def test_projected_files(tmp_path, form):
    name = "lad.gpkg" if form == "gpkg" else "lad.shp"
    path = save(tmp_path / name, LEEDS_ON_THE_GRID, "ليدز Môn", crs="EPSG:27700")
    load({"zip": zipped(tmp_path), "folder": tmp_path}.get(form, path))
    assert (area_at(-1.55, 53.8), area_at(-1.0, 53.8)) == ("ليدز Môn", "Everywhere")


def test_a_shapefile_that_states_neither_projection_nor_encoding(tmp_path):
    save(tmp_path / "lad.shp", LEEDS_ON_THE_GRID, "Môn", crs="EPSG:27700")
    path = zipped(tmp_path, without=(".prj", ".cpg"))
    with pytest.raises(UserError, match="--crs EPSG:27700"):
        load(path)
    load(path, crs="EPSG:27700")
    assert area_at(-1.55, 53.8) == "Môn"


def test_one_of_several_layers_must_be_chosen(tmp_path):
    for layer in ("wards", "districts"):
        path = save(tmp_path / "lad.gpkg", LEEDS, layer.title(), layer=layer, crs="EPSG:4326")
    with pytest.raises(UserError, match="--layer from wards, districts"):
        load(path)
    assert [area.name for area in load(path, layer="districts").areas] == ["Districts"]


def test_invalid_shapes_are_mended_and_others_left_out(write):
    bow_tie = shapely.Polygon([(0, 0), (2, 2), (2, 0), (0, 2)])
    unclosed = {"type": "Polygon", "coordinates": [[[5, 0], [6, 0], [6, 1], [5, 1]]]}
    fiji = shapely.Polygon([(179, -17), (-179, -17), (-179, -16), (179, -16)])
    shapes = {
        "Tie": bow_tie,
        "Open": unclosed,
        "Fiji": fiji,
        "Pin": shapely.Point(0, 0),
        "No": None,
    }
    report = load(write(geojson(*(({"name": name}, shape) for name, shape in shapes.items()))))
    assert {area.name: area.shape.area for area in report.areas} == {"Tie": 2, "Open": 1, "Fiji": 2}
    assert (report.mended, report.skipped) == (1, 2)
    assert (area_at(-179.5, -16.5), area_at(0, -16.5)) == ("Fiji", "Everywhere")


def test_neighbours_of_one_name_are_joined_and_distant_namesakes_are_not(write):
    rows = [("Lake", 0), ("Lake", 1), ("Lake", 9), ("Lake 2", 20), (None, 30), ("Everywhere", 40)]
    file = write(geojson(*(({"County": name}, shapely.box(x, 0, x + 1, 1)) for name, x in rows)))
    sizes = {area.name: area.shape.area for area in load(file, name_field="county").areas}
    assert sizes == {"Lake": 2, "Lake 3": 1, "Lake 2": 1, "Area 5": 1, "Everywhere 2": 1}


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("", {}, "not GeoJSON"),
        ("<OGRVRTDataSource></OGRVRTDataSource>", {}, "not GeoJSON"),
        (geojson(({}, LEEDS))[:-9], {}, "not valid JSON"),
        ('{"type": "invoice"}', {}, "cannot be read as boundaries"),
        (geojson(({}, shapely.Point(0, 0))), {}, "no polygons"),
        (geojson(({}, LEEDS)).replace('"Feature"', '"feature"'), {}, "type of feature 1"),
        (geojson(), {}, "no polygons"),
        (geojson(({"a": "b"}, LEEDS)), {"name_field": "c"}, 'no field "c"; its fields are: a'),
        (geojson(({}, LEEDS)), {"crs": "grid"}, "is not known"),
        (b"PK\x03\x04 and no more", {}, "damaged"),
    ],
)
def test_a_bad_file_names_its_cause_and_changes_nothing(write, content, options, cause):
    with pytest.raises(UserError, match=cause):
        load(write(content, "areas.json"), **options)
    assert not AreaSet.objects.exists()


def test_a_link_to_a_projection_is_not_followed(write, feed_server):
    link = {
        "type": "link",
        "properties": {"href": feed_server.url, "url": feed_server.url},
    }
    load(write(geojson(({"name": "Leeds"}, LEEDS), crs=link)))
    assert (area_at(-1.55, 53.8), feed_server.requests) == ("Leeds", [])


def test_stored_posts_move_into_the_areas_and_a_repeat_changes_nothing(study, write):
    study.watch()
    study.add(posts_on(0, 3))
    path = write(geojson(({"name": "District"}, LEEDS))).path
    for _ in range(2):
        call_command("import_areas", str(path))
    study.detect()
    assert list(study.counts(area="District").values()) == [3]
    assert AreaSet.objects.count() == 1


def test_a_post_placed_only_in_a_city_lands_in_no_small_part_of_it(study, write):
    study.watch()
    load(
        write(
            geojson(
                ({"name": "Borough"}, shapely.box(-0.2, 51.48, -0.03, 51.56)),
                ({"name": "District"}, LEEDS),
            )
        )
    )
    study.add(
        [
            row
            for town in ("London", "Hackney, London", "Leeds")
            for row in posts_on(0, 1, f"flood in {town}", {})
        ]
    )
    study.detect()
    counts = [
        sum(study.counts(area=area).values()) for area in ("Borough", "District", "Everywhere")
    ]
    assert counts == [1, 1, 3]
