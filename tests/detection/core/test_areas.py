from math import nan

import numpy as np
import polars as pl
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from detection.core.areas.area_names import name_areas
from detection.core.areas.hulls import Density, Locator, hulls
from detection.core.areas.only_named import is_only_named
from detection.core.geo import tags
from detection.core.geo.sphere import to_xyz_km
from detection.sources.gazetteer import world


def cells(*spots):
    rows = [(int(np.floor(lon * 100)), int(np.floor(lat * 100)), n) for lon, lat, n in spots]
    return pl.DataFrame(rows, ["x", "y", "posts"], orient="row").with_columns(
        town_posts=0, town_km=0.0
    )


def names(*spots):
    return list(name_areas(hulls(cells(*spots), Density()), cells(*spots), world()))


def test_a_degree_of_longitude_halves_at_sixty_north():
    points = to_xyz_km([0, 1], [60, 60])
    assert np.linalg.norm(points[0] - points[1]) == pytest.approx(111.19 / 2, abs=0.01)


@pytest.mark.parametrize("scale", [1, 1000])
def test_the_same_cities_come_from_thirty_thousand_posts_and_thirty_million(scale):
    spots = [(-0.12, 51.51, 20_000), (-0.16, 51.53, 5_000), (-4.25, 55.86, 4_950), (-3, 54.5, 50)]
    assert names(*((lon, lat, n * scale) for lon, lat, n in spots)) == ["London", "Glasgow"]


def test_towns_of_one_name_are_told_apart():
    spots = [
        (-1.90, 52.48, 300),
        (-86.80, 33.52, 200),
        (-122.68, 45.52, 150),
        (-70.26, 43.66, 99),
    ]
    assert names(*spots) == ["Birmingham", "Birmingham, US", "Portland", "Portland 2"]


@pytest.mark.parametrize(
    ("spots", "name"),
    [
        pytest.param([(-117.1, 32.81, 90), (-117.05, 32.79, 9)], "San Diego", id="beside La Mesa"),
        pytest.param([(116.57, 40.0, 90)], "Beijing", id="a neighbourhood"),
        pytest.param([(-0.34, 51.75, 90)], "St Albans", id="a town near a larger city"),
        pytest.param(
            [(-122.42 + n / 30, 37.77 - n / 36, 900 if n == 0 else 30) for n in range(17)],
            "San Francisco",
            id="San Jose is larger, but at the edge",
        ),
    ],
)
def test_an_area_takes_the_name_that_people_use(spots, name):
    assert names(*spots) == [name]


@pytest.mark.parametrize(
    ("posts", "text_posts", "expected"),
    [
        pytest.param([900, 50, 40], [100, 50, 40], [False, True, True], id="senders in one city"),
        pytest.param([900, 50, 40], [100, 45, 35], [False] * 3, id="senders in each"),
        pytest.param([900, 50, 40], [900, 50, 40], [False, False, True], id="one city, by name"),
        pytest.param([60, 50, 40], [60, 50, 40], [False] * 3, id="news of the world"),
    ],
)
def test_a_town_that_is_only_mentioned_is_known(posts, text_posts, expected):
    leeds_cardiff_tokyo = zip((-1.55, -3.18, 139.69), (53.8, 51.48, 35.69), posts, strict=True)
    grid = cells(*leeds_cardiff_tokyo).with_columns(text_posts=pl.Series(text_posts))
    assert is_only_named(grid, world()).tolist() == expected


def test_an_area_with_no_town_is_named_for_what_is_near():
    assert names((-4.35, 57.32, 200), (-30.04, 40.01, 100)) == [
        "Near Drumnadrochit",
        "40.0°N 30.0°W",
    ]


@given(st.floats(-179.99, 179.99), st.floats(-89.9, 89.9))
def test_posts_on_one_spot_make_a_polygon_round_it_with_corners_on_the_grid(lon, lat):
    (hull,) = hulls(cells((lon, lat, 30)), Density())
    corners = shapely.get_coordinates(hull) * 100
    assert hull.contains(shapely.Point(lon, lat))
    assert hull.area > 0
    np.testing.assert_allclose(corners, corners.round(), atol=1e-6)


def test_an_area_on_the_date_line_does_not_wrap_round_the_world():
    (hull,) = hulls(cells((179.99, -16.8, 30), (-179.99, -16.8, 30)), Density())
    assert hull.area < 0.01


def test_a_point_belongs_to_the_smallest_area_that_holds_it():
    locator = Locator({1: shapely.box(1, 1, 2, 2), 2: shapely.box(0, 0, 5, 5)}, outside_id=9)
    found = locator.locate(np.array([4, 1.5, nan, 6, 1.5]), np.array([4, 1.5, nan, 1, 7]))
    assert found.tolist() == [2, 1, 9, 9, 9]


@pytest.mark.parametrize(
    ("place", "lon", "lat", "expected"),
    [
        ("Hackney, London", -0.06, 51.55, "neighbourhood"),
        ("Glasgow", -4.24, 55.86, "city"),
        ("Scotland", -4.2, 57.7, "region"),
        ("scotland, United Kingdom", -4.2, 57.7, "region"),
        ("South West", -3.9, 51.0, "region"),
        ("Yorkshire & The Humber", -0.8, 54.0, "region"),
        ("Texas, USA", -99.7, 31.2, "region"),
        ("New York, USA", -75.8, 42.7, "region"),
        ("New York", -74.0, 40.7, "city"),
        ("United Kingdom", -3.4, 55.4, "country"),
        ("Verenigd Koninkrijk", -3.4, 55.4, "country"),
        ("Singapore", 103.8, 1.3, "city"),
        pytest.param(
            "Victoria", -0.14, 51.5, "neighbourhood", id="a district named like a region abroad"
        ),
    ],
)
def test_precision(place, lon, lat, expected):
    schema = {"place": pl.String, "lon": pl.Float64, "lat": pl.Float64}
    posts = pl.DataFrame([(place, lon, lat)] * 2, schema, orient="row")
    assert (
        tags.precision(posts.with_columns(precision=pl.lit(None, pl.String)), world()).to_list()
        == [expected] * 2
    )
