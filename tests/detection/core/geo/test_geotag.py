import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.core.geo import placer
from detection.core.geo.geotag import Geotagger
from detection.sources.gazetteer import world

CASES = {
    "Flooding in Leeds today": "Leeds GB city",
    "cold in birmingham": "Birmingham GB city",
    "Snow in Paris": "Paris FR city",
    "Snow in Paris, Texas": "Paris US city",
    "Springfield, IL has measles": "Springfield US city",
    "Canterbury is the best of Kent": "Canterbury GB city",
    "Lunch in Hackney, London": "Hackney GB neighbourhood",
    "St. Louis is hot": "St. Louis US city",
    "Riots in Washington, D.C.": "Washington US city",
    "Beach day in LA": "Los Angeles US city",
    "Cases rise in New York": "New York City US city",
    "Lovely day in Singapore": "Singapore SG city",
    "Sao Paulo's hospitals are full": "São Paulo BR city",
    "#visitglasgow": "Glasgow GB city",
    "#LeedsFloods": "Leeds GB city",
    "No Wuhan for me @ Melbourne, Victoria": "Melbourne AU city",
    "Lockdown in Victoria": "Victoria AU region",
    "Boris Johnson visits Yorkshire": "Yorkshire GB region",
    "I love the U.S.": "United States US country",
    "Boston, Scotland": "Scotland GB region",
    "Corona, California": "Corona US city",
    "Reading a good book": None,
    "life in Corona times": None,
    "Hurricane of doom in March": None,
    "Victoria Beckham met George Floyd": None,
    "tell us more, HELP US, it is OK": None,
    "Oxford Street is shut": None,
    "#london #paris #tokyo": None,
    "#comparison @london https://example.org/leeds": None,
    "سيول في جدة": "Jeddah SA city",
    "أمطااار بالرِّياض": "Riyadh SA city",
    "وصلنا للدمام": "Dammam SA city",
    "#غارات_على_غزة": "Gaza PS city",
    "حريق في مدينة نصر بالقاهرة": "Madīnat an Naşr EG neighbourhood",
    "حادث في مدينة الخبر": "Khobar SA city",
    "أمطار عمان الأردن": "Amman JO city",
    "انفجار في طرابلس لبنان": "Tripoli LB city",
    "محافظة إربد": "Irbid Governorate JO region",
    "#سيول_الكويت": "Kuwait KW country",
    "في مصر": "Egypt EG country",
    "غرقنا في سيول جارفة": None,
    "الخبر عاجل": None,
    "صباح الخير يا سلوى، صور جميلة": None,
    "": None,
}


def summaries(texts):
    found = Geotagger(world()).in_texts(pl.Series(texts, dtype=pl.String))
    return found.select(pl.concat_str("name", "iso", "precision", separator=" "))[:, 0].to_list()


@pytest.fixture(scope="module")
def found():
    return dict(zip(CASES, summaries(list(CASES)), strict=True))


@pytest.mark.parametrize("text", CASES)
def test_the_place_of_a_text(found, text):
    assert found[text] == CASES[text]


@settings(max_examples=15)
@given(
    st.lists(
        st.text(max_size=20) | st.sampled_from(["in New", "York", "📍", "Paris,", "Texas", "#_"]),
        max_size=4,
    )
)
def test_a_text_is_placed_alike_whatever_is_beside_it(texts):
    assert summaries(texts) == [summaries([text])[0] for text in texts]


LEEDS = {"lon": -1.55, "lat": 53.8}
PHOTO = {"photo_lon": -3.18, "photo_lat": 51.48}


@pytest.mark.parametrize(
    ("post", "expected"),
    [
        ({"text": "in Paris"} | LEEDS | PHOTO, (54, None, "point", "gps")),
        ({"place": "Leeds"} | LEEDS, (54, "Leeds", "city", "tag")),
        ({"place": "Leeds", "placed_by": "gps"} | LEEDS, (54, "Leeds", "point", "gps")),
        ({"place": "England", "placed_by": "gps"} | LEEDS, (54, "England", "region", "tag")),
        ({"place": "England"} | LEEDS | PHOTO, (51, "England", "point", "photo")),
        ({"text": "in Paris", "place": "Leeds, UK"}, (54, "Leeds, UK", "city", "tag")),
        ({"place": "New York, USA", "precision": "region"}, (42, "New York, USA", "region", "tag")),
        ({"text": "in Miami", "place": "United States"}, (26, "Miami", "city", "text")),
        ({"text": "in Wuhan", "profile_location": "leeds"}, (54, "Leeds", "city", "profile")),
        ({"text": "in the UK", "profile_location": "leeds"}, (54, "Leeds", "city", "profile")),
        ({"text": "📍 Wuhan", "profile_location": "leeds"}, (31, "Wuhan", "city", "text")),
        ({"text": "in Cambridge", "profile_location": "UK"}, (52, "Cambridge", "city", "text")),
        ({"profile_location": "bath"}, (51, "Bath", "city", "profile")),
        ({"profile_location": "Planet Earth, in paradise"}, (None, None, None, None)),
        ({"place": "Joe's", "precision": "neighbourhood"}, (None, "Joe's", None, None)),
    ],
)
def test_the_best_evidence_places_a_post(post, expected):
    placed = placer.place(pl.DataFrame([{"text": ""} | post]), lambda: Geotagger(world()))
    assert (
        placed.select(pl.col("lat").round(), "place", "precision", "placed_by").row(0) == expected
    )
