"""Model-written texts."""

import polars as pl
import pytest

from detection.core.geo.geotag import Geotagger
from detection.core.keywords import Matcher
from detection.core.languages import folders
from detection.core.outbreaks import figures, words
from detection.core.outbreaks.named_places import named_places
from detection.sources.gazetteer import world
from detection.sources.keywords import shipped_groups

DRC = "Democratic Republic of the Congo"


def test_a_text_names_every_site_by_a_place_or_a_people():
    expected = {
        "Cholera in Mali and Senegal": {"Mali", "Senegal"},
        "Dutch farm has bird flu": {"The Netherlands"},
        "Liberian man ill in Dallas": {"Texas, United States"},
        "Measles spreads across the U.S. this year": {"United States"},
        "U.S. doctor falls ill in Liberia": {"Liberia"},
        "Ebola in DR Congo": {DRC},
        "Ebola in Congo-Brazzaville": {"Republic of the Congo"},
        "South Sudanese children have measles": {"South Sudan"},
        "Guinea pigs catch Spanish flu": set(),
        "Choléra : un pêcheur malgache hospitalisé": {"Madagascar"},
    }
    named = named_places(pl.Series(list(expected)), Geotagger(world()))
    found = [set(named.filter(row=row)["site"]) for row in range(len(expected))]
    assert [{s.removeprefix("The ") for s in each} for each in found] == [
        {s.removeprefix("The ") for s in each} for each in expected.values()
    ]


def test_figures_are_numbers_beside_a_word_for_cases_or_deaths():
    expected = {
        "Cholera kills at least 67, with 1,204 confirmed cases": (1204, 67),
        "Five dead as 12 new cholera cases emerge": (12, 5),
        "Death toll rises to 208": (None, 208),
        "Mali shuts schools as cholera toll hits 900": (None, None),
        "H7N9 cases up 40% since 2012 deaths, in a 20-year high": (None, None),
        "Déjà 1 500 cas et trois morts": (1500, 3),
        "新增12例，3人死亡": (12, 3),
    }
    assert figures.figures(pl.Series(list(expected)), ["cholera"]).rows() == [*expected.values()]


def test_a_figure_is_shown_with_its_own_sentence():
    text = "The U.S. has 12 labs. E. coli has made 1,200 ill. More follows."
    assert figures.sentence_with(text, 1200) == "E. coli has made 1,200 ill."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Officials confirm a cholera outbreak", (True, True, False)),
        ("Possible cholera outbreak", (True, False, False)),
        ("Study of the cholera outbreak 50 years on", (False, False, True)),
        ("Travel ban over cholera cases", (False, False, True)),
    ],
)
def test_research_and_travel_bans_are_no_reports(text, expected):
    assert words.kinds(pl.Series([text])).row(0)[:3] == expected


def test_every_language_names_every_disease_and_figures_of_speech_name_none():
    diseases = [group for group in shipped_groups() if group.event_type == "disease"]
    for language in folders.supported().values():
        assert {group.name for group in diseases} <= language.groups.keys()
    texts = ["Bieber fever", "a plague of potholes", "grippe aviaire en France", "禽流感"]
    found = Matcher(dict(enumerate(g.aliases for g in diseases))).match(pl.Series(texts))
    assert [(row, diseases[n].name) for row, n in found.rows()] == [
        (2, "bird flu"),
        (3, "bird flu"),
    ]
