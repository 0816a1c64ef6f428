import polars as pl
import pytest

from detection.core.geo.geotag import Geotagger
from detection.core.geo.local_names import name_in
from detection.core.geo.place import Place
from detection.core.languages import folders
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
    "Feux de forêt en Nouvelle-Écosse": "Nova Scotia",
    "Ebola au Nord-Kivu": "North Kivu",
    "Hochwasser in Niederösterreich": "Donja Austrija",
    "Sarampión en Míchigan": "Michigan",
    "Banjir di Jawa Barat": "West Java",
    "Корь в Северной Каролине": "North Carolina",
    "Взрыв в Харьковской области": "Kharkiv Oblast",
    "俄亥俄州发生火灾": "Ohio",
    "クイーンズランド州で洪水": "Queensland",
    "حرائق في كاليفورنيا": "California",
    "Seul le temps le dira": None,
    "The IRA and severe gales": None,
    "今天天气很好，我们去公园": None,
    "Владимир пришёл домой": None,
}


def test_a_place_goes_by_its_local_name_and_its_inflections():
    found = Geotagger(world()).in_texts(pl.Series(list(CASES)))
    assert dict(zip(CASES, found["name"], strict=True)) == CASES


def test_every_listed_region_is_in_the_gazetteer():
    known = set(world().places.filter(precision="region").select("iso", "name").rows())
    for language in folders.supported().values():
        listed = {(iso, name) for iso, level, name in language.place_names if level == "region"}
        assert listed <= known, language.code


@pytest.mark.parametrize(
    ("text", "code", "name"),
    [
        ("in Munich", "de", "München"),
        ("in Munich", "nl", "Munich"),
        ("in Louisiana", "fr", "Louisiane"),
        ("in Germany", "es", "Alemania"),
        ("in Texas", "ar", "تكساس"),
        ("in Leeds", "fr", "Leeds"),
    ],
)
def test_a_reader_gets_the_name_in_their_language(text, code, name):
    place_id = Geotagger(world()).in_texts(pl.Series([text]))["id"][0]
    assert name_in(Place.of(place_id, world()), code) == name
