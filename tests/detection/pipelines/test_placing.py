import polars as pl
import pytest
import shapely

from detection.core.errors import UserError
from detection.models import Area, Post
from detection.pipelines.places import place_areas, region
from tests.study import posts_on

COLUMNS = "place", "precision", "placed_by"


def stored(study, *texts):
    Post.objects.all().delete()
    study.add([row for text in texts for row in posts_on(0, 1, text, {})])
    return [Post.objects.values_list(*COLUMNS).get(text=text) for text in texts]


def test_an_import_places_posts_that_have_no_coordinates(study):
    assert stored(study, "flooded in Leeds", "#سيول_الكويت", "lunch") == [
        ("Leeds", "city", "text"),
        ("Kuwait", "country", "text"),
        (None, None, None),
    ]


def test_the_region_settles_namesakes_and_adds_its_keywords(study):
    region.follow("Ontario")
    region.follow("Hamilton, Ontario", ["#HamOnt"])
    stored(study, "Snow in London", "buses are off #hamont")
    assert sorted(round(post.lon) for post in Post.objects.all()) == [-81, -80]


def test_own_places_are_added_then_replaced(study):
    region.import_places(
        study.file("name,lon,lat,aliases\nKirkgate Market,-1.539,53.797,كيركغيت\n")
    )
    region.import_places(study.file("Street;Latitude;Longitude\nBriggate;53,797;-1,542\n"))
    texts = "fire at kirkgate market", "حريق في كيركغيت", "Briggate, Leeds is shut"
    assert [row[:2] for row in stored(study, *texts)] == [
        *[("Kirkgate Market", "neighbourhood")] * 2,
        ("Briggate", "neighbourhood"),
    ]
    region.import_places(study.file("name,lon,lat\nBriggate,-1.542,53.797\n"), replace=True)
    assert [row[0] for row in stored(study, *texts)] == [None, None, "Briggate"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",-1.5,53.8,", "row 2: no name"),
        ("Briggate,430100,433500,", "not in degrees"),
        ("Briggate,,53.8,", "no lon"),
        ("Briggate,-1.5,53.8,county", "neither neighbourhood nor city"),
    ],
)
def test_a_bad_gazetteer_names_its_row(study, row, cause):
    with pytest.raises(UserError, match=cause):
        region.import_places(study.file(f"name,lon,lat,precision\n{row}\n"))


def spots(*rows):
    return pl.DataFrame(rows, ["lon", "lat", "precision"], orient="row")


LEEDS, YORK = (-1.55, 53.8, "city"), (-1.08, 53.96, "point")
GLASGOW, PARIS = (-4.25, 55.86, "city"), (2.35, 48.85, "city")


@pytest.mark.parametrize(
    ("rows", "name", "inside", "outside"),
    [
        ([LEEDS, LEEDS, YORK, (None, None, None)], "Leeds", LEEDS, YORK),
        ([LEEDS, YORK, GLASGOW], "England", YORK, GLASGOW),
        ([LEEDS, GLASGOW, PARIS], "United Kingdom", GLASGOW, PARIS),
    ],
)
def test_posts_get_the_smallest_place_that_holds_most(db, rows, name, inside, outside):
    area = place_areas.area_for_posts(spots(*rows))
    shape = shapely.from_wkb(bytes(Area.objects.get(id=area.id).shape.wkb))
    assert area.name == name
    assert shapely.contains_xy(shape, *inside[:2])
    assert not shapely.contains_xy(shape, *outside[:2])
    assert area == place_areas.area_for_posts(spots(*rows))
    assert area not in Area.objects.current()
    assert not area.is_everywhere


def test_scattered_posts_get_no_area(db):
    assert place_areas.area_for_posts(spots(LEEDS, PARIS)) is None
    assert place_areas.area_for_posts(spots(LEEDS).clear()) is None
