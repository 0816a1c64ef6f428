import polars as pl
import pytest

from detection.core.errors import UserError
from detection.core.geo.scope import Scope, look_up
from detection.sources.gazetteer import world


def scope(*names):
    return Scope(world(), [look_up(name, world()) for name in names])


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("reading", "Reading, England, United Kingdom"),
        ("Boston", "Boston, Massachusetts, United States"),
        ("Boston, Lincolnshire", "Boston, England, United Kingdom"),
        ("Paris, TX, USA", "Paris, Texas, United States"),
        ("New York State", "New York, United States"),
        ("Georgia", "Georgia, United States"),
        ("Sakartvelo, ", None),
        ("عمان، الأردن", "Amman, Amman Governorate, Jordan"),
        ("Leeds, France", None),
        ("", None),
    ],
)
def test_looking_up_a_typed_name(typed, label):
    if label is None:
        with pytest.raises(UserError, match="no place is known"):
            look_up(typed, world())
    else:
        assert world().label(look_up(typed, world())) == label


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ({"text": "from Paris to Bradford"}, True),
        ({"text": "#leedsfloods"}, True),
        ({"text": "rain in Manchester"}, False),
        ({"text": "rain in England"}, False),
        ({"text": "rain", "profile_location": "wakefield"}, True),
        ({"text": "rain", "place": "Huddersfield, England"}, True),
        ({"text": "rain", "lon": -1.55, "lat": 53.8}, True),
        ({"text": "rain", "photo_lon": -1.55, "photo_lat": 53.8}, True),
        ({"text": "rain", "lon": -1.55, "lat": 53.8, "place": "United Kingdom"}, False),
        ({"text": "rain", "lon": -0.1, "lat": 51.5}, False),
    ],
)
def test_which_posts_are_in_west_yorkshire(post, expected):
    assert scope("West Yorkshire").holds(pl.DataFrame([post])).to_list() == [expected]


@pytest.mark.parametrize(
    ("name", "expected"), [("Hackney", [True, False]), ("London", [True, True])]
)
def test_a_neighbourhood_covers_less_than_its_city(name, expected):
    points = pl.DataFrame({"lon": [-0.051, -0.3], "lat": [51.55, 51.51], "precision": "point"})
    assert scope(name).covers(points).to_list() == expected


def test_search_words_are_in_both_languages_and_leave_out_ordinary_words():
    saudi = scope("Saudi Arabia")
    assert {"Saudi Arabia", "السعودية", "Jeddah", "جدة"} <= set(saudi.keywords)
    assert "الخبر" not in saudi.keywords


def test_an_empty_scope_holds_nothing():
    assert not scope()
    assert scope().holds(pl.DataFrame({"text": ["in Leeds"]})).to_list() == [False]
