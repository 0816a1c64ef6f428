import polars as pl
import pytest

from detection.core.geo.geotag import Geotagger
from detection.core.geo.place import full_names_around
from detection.core.geo.scene import SceneEvidence
from detection.core.geo.scope import look_up
from detection.core.text.voices import Voices
from detection.sources.gazetteer import world
from tests.summaries.posts import saying

NOWHERE = None, None
LONDON, LEEDS, BRISTOL, GLASGOW = (-0.13, 51.51), (-1.55, 53.8), (-2.6, 51.45), (-4.25, 55.86)
SAN_FRANCISCO, WARREN, DEARBORN, SOUTHFIELD = (
    (-122.42, 37.77),
    (-83.03, 42.49),
    (-83.18, 42.32),
    (-83.22, 42.47),
)
IOWA = [(-93.61, 41.6), (-91.67, 41.98), (-96.4, 42.5)]


def posts(how_many, words="it happened", *points):
    points = points or [NOWHERE]
    texts = saying(how_many, words, seed=points)
    return [(text, *points[n % len(points)]) for n, text in enumerate(texts)]


def scene(rows, usual=(), headlines=()):
    schema = {"text": pl.String, "lon": pl.Float64, "lat": pl.Float64}
    frame = pl.DataFrame(rows, schema, orient="row").with_columns(
        precision=pl.lit("point"), author=pl.lit(None, pl.Int64)
    )
    usual = pl.Series([row[0] for row in usual], dtype=pl.String)
    return SceneEvidence(frame, Voices.of(frame), usual, 1, Geotagger(world())).scene(headlines)


def name(*evidence, **more):
    found = scene(*evidence, **more)
    return found and world().places["name"][found.place_id]


@pytest.mark.parametrize(
    ("points", "expected"),
    [
        pytest.param([LEEDS], "Leeds", id="one town"),
        pytest.param([WARREN, DEARBORN, SOUTHFIELD], "Detroit", id="a city's suburbs"),
        pytest.param(IOWA, "Iowa", id="a state"),
        pytest.param([LONDON, LEEDS, BRISTOL], "United Kingdom", id="where most people live"),
        pytest.param([LEEDS, SAN_FRANCISCO], None, id="two countries"),
        pytest.param([NOWHERE], None, id="no witnesses"),
    ],
)
def test_where_nothing_is_named_it_happened_where_the_witnesses_are(points, expected):
    assert name(posts(12, "it happened", *points)) == expected


def test_a_town_that_people_elsewhere_name_beats_the_one_that_they_write_from():
    felt = posts(30, "felt it", SAN_FRANCISCO) + posts(9, "here in San Francisco", SAN_FRANCISCO)
    assert name(felt + posts(6, "damage in Napa, CA", SAN_FRANCISCO)) == "Napa"


def test_a_towns_people_do_not_mean_its_famous_namesake():
    there, nearby = (-78.83, 42.72), (-78.76, 42.99)
    found = scene(posts(12, "snow in Hamburg", there, there, nearby))
    assert "United States" in full_names_around(found.place_id, world())
    assert name(posts(12, "snow in Hamburg", LEEDS)) == "Hamburg"


def test_a_clipped_name_of_the_witnesses_own_place_is_no_town_abroad():
    sacramento, indianapolis = (-121.49, 38.58), (-86.16, 39.77)
    assert name(posts(12, "earthquake in Cali", sacramento)) == "Sacramento"
    assert name(posts(12, "earthquake in Cali", LEEDS)) == "Cali"
    assert name(posts(12, "earthquake in India", indianapolis)) == "India"


def test_witnesses_narrow_down_a_place_that_holds_them():
    assert name(posts(12, "only in Scotland", GLASGOW)) == "Glasgow"


def test_a_place_that_is_always_named_is_not_where_it_happened():
    rows = posts(12, "boats from France", LEEDS)
    assert (name(rows), scene(rows).is_abroad) == ("France", True)
    assert name(rows, usual=posts(50, "boats from France")) == "Leeds"


def test_with_no_witnesses_a_running_story_stays_where_it_was():
    assert name(posts(8, "cases in Liberia"), usual=posts(50, "cases in Liberia")) == "Liberia"


def test_places_that_are_named_alike_give_way_to_what_holds_them():
    assert name(posts(4, "cases in Texas") + posts(4, "cases in Florida")) == "United States"


def test_one_mention_is_not_enough_until_a_headline_repeats_it():
    rows = posts(3) + posts(1, "cases in Haiti")
    assert (name(rows), name(rows, headlines=["Cholera spreads in Haiti"])) == (None, "Haiti")


def test_a_name_that_many_towns_share_is_kept_but_placed_only_in_its_country():
    rows = posts(6, "cases in Springfield")
    assert (name(rows), scene(rows).town) == ("United States", "springfield")


def test_a_town_lies_in_its_county_region_and_country():
    around = full_names_around(look_up("Dover, England", world()), world())
    names = [label.split(",")[0] for label in around]
    assert (names[:2], names[-2:]) == (["Dover", "Kent"], ["England", "United Kingdom"])
