import polars as pl
import pytest

from detection.core.geo.geotag import Geotagger
from detection.core.geo.local_names import name_in
from detection.core.geo.place import Place
from detection.sources.gazetteer import world

CASES = {
    "Großbrand in München": "Munich",
    "Alluvione a Firenze": "Florence",
    "Сильный пожар в Москве": "Moscow",
    "Паводок в Оренбургской области": "Orenburgskaya oblast'",
    "В Твери отключили свет": "Tver",
    "北京市今天发生火灾": "Beijing",
    "昨日札幌で火事がありました": "Sapporo",
    "Premier cas aux États-Unis": "United States",
    "Un décès en Louisiane": "Louisiana",
    "Le maire d'Amiens parle": "Amiens",
    "İzmir'de deprem oldu": "İzmir",
    "Banjir di Surabaya": "Surabaya",
    "Incendio en Londres": "London",
    "Enchente na Alemanha": "Germany",
    "Seul le temps le dira": None,
    "The IRA and severe gales": None,
    "今天天气很好，我们去公园": None,
    "Владимир пришёл домой": None,
}


def test_a_place_goes_by_its_local_name_and_its_inflections():
    found = Geotagger(world()).in_texts(pl.Series(list(CASES)))
    assert dict(zip(CASES, found["name"], strict=True)) == CASES


@pytest.mark.parametrize(
    ("text", "code", "name"),
    [
        ("in Munich", "de", "München"),
        ("in Munich", "nl", "Munich"),
        ("in Louisiana", "fr", "Louisiane"),
        ("in Germany", "es", "Alemania"),
        ("in Leeds", "fr", "Leeds"),
    ],
)
def test_a_reader_gets_the_name_in_their_language(text, code, name):
    place_id = Geotagger(world()).in_texts(pl.Series([text]))["id"][0]
    assert name_in(Place.of(place_id, world()), code) == name
