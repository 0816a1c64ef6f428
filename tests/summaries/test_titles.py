import polars as pl
import pytest

from detection.core.geo.place import Place
from summaries.core import titles
from tests.summaries.posts import gist_of, saying

USUAL = saying(30, "asthma")


def place(name, precision="city", arabic_name=None):
    return Place(name, name, arabic_name, "GB", precision, 0, 0)


@pytest.mark.parametrize(
    ("texts", "keyword", "expected"),
    [
        pytest.param(USUAL, "asthma", "Asthma", id="the keyword alone"),
        pytest.param(saying(30, "asthma", "the smog"), "asthma", "Asthma and smog", id="a cause"),
        pytest.param(saying(30, "asthma attacks"), "asthma", "Asthma attacks", id="its phrase"),
        pytest.param(saying(30, "hiv", "is cured"), "hiv", "Hiv cured", id="a participle"),
        pytest.param(saying(30, "asthma", "we wheeze"), "asthma", "Asthma", id="no verb"),
        pytest.param(saying(30, "asthma", "in Bradford"), "asthma", "Asthma", id="no place"),
        pytest.param(saying(30, "asthma", "the bastards"), "asthma", "Asthma", id="no abuse"),
        pytest.param(saying(30, "a new MERS"), "mers", "New MERS", id="an acronym"),
        pytest.param(saying(30, "of E. coli"), "e. coli", "E. coli", id="a stop in a name"),
        pytest.param(saying(30, "wheezing"), "asthma", "Asthma and wheezing", id="an alias"),
        pytest.param(saying(30, "the tornado warning"), "", "Tornado warning", id="a topic"),
        pytest.param(saying(30, "PG&amp;E"), "", "PG&E", id="a name with a sign in it"),
        pytest.param(
            saying(20, "flooded") + saying(10, "floods"), "", "Floods", id="the noun, though rarer"
        ),
        pytest.param(saying(30), "", "", id="a topic that shares nothing"),
    ],
)
def test_what_happened_is_said_in_the_posts_own_words(texts, keyword, expected):
    gist = gist_of(texts, keyword=keyword, baseline=saying(500, keyword, seed=1))
    assert gist.what(["Bradford"]) == expected


def test_a_topic_is_named_by_the_word_that_all_hold_though_it_did_not_rise():
    gist = gist_of(saying(60, "snow"), keyword="", baseline=saying(500, "snow", seed=1))
    assert gist.what([]) == "Snow"


@pytest.mark.parametrize(
    ("phrase", "texts", "expected"),
    [
        ("bird flu", ["Deadly Bird Flu Found In Ducks"], "bird flu"),
        ("hiv", ["Baby Cured Of HIV", "New HIV Drug Works", "doctors cure the Hiv baby"], "HIV"),
        ("brexit", ["this comes from Brexit", "Brexit again"], "Brexit"),
        ("covid", ["more COVID-19 cases"], "COVID-19"),
        ("c++ (x", ["nothing like it"], "c++ (x"),
    ],
)
def test_capitals_are_kept_only_where_they_mean_something(phrase, texts, expected):
    assert titles.as_written(phrase, pl.Series(texts)) == expected


@pytest.mark.parametrize(
    ("what", "where", "expected"),
    [
        ("Flood", place("York"), "Flood in York"),
        ("Flu", place("United Kingdom", "country"), "Flu in the United Kingdom"),
        ("Flu", None, "Flu"),
        ("سيول", place("Jeddah", arabic_name="جدة"), "سيول في جدة"),
    ],
)
def test_a_title_says_what_and_then_where(what, where, expected):
    assert titles.title(what, where) == expected


def test_a_far_place_takes_the_word_that_people_put_before_it():
    texts = pl.Series(["sent to Rwanda", "a flight to Rwanda", "life in Rwanda"])
    assert titles.preposition_for(["Rwanda"], texts) == "to"
    assert titles.preposition_for(["Peru"], texts) == "in"
