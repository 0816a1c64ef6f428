import random

import polars as pl
import pytest

from detection.core.geo.place import Place
from detection.core.languages import folders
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
        pytest.param(saying(30, "a flu-like illness"), "flu", "Flu-like illness", id="one phrase"),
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


@pytest.mark.parametrize("code", list(folders.supported()))
def test_stop_words_that_rose_neither_begin_nor_end_a_title(code):
    stop_words, rng = folders.supported()[code].words("stop_words"), random.Random(code)
    before, after = rng.sample(stop_words, 2)
    texts = [f"{before} ebola {after} {' '.join(rng.sample(stop_words, 5))}" for _ in range(40)]
    assert gist_of(texts, keyword="", baseline=saying(500, seed=1)).what([]) == "Ebola"


def test_the_papers_title_leaves_out_stop_words_of_any_language():
    assert titles.tnt_title("Flu in Kiel", ["und", "schule zu", "klinik"]) == "Flu in Kiel: klinik"


def test_a_name_in_an_unspaced_script_is_not_said_twice():
    gist = gist_of(saying(30, "札幌で火災"), keyword="", baseline=saying(500, seed=1))
    assert gist.what(["Sapporo", "札 幌"]) == "火災"


def test_everyday_words_do_not_rise_against_a_baseline_in_another_language():
    french = "je suis fatigué ce matin avec mon asthme"
    baseline = saying(30, french, seed=1) + saying(500, "I am so tired with my asthma", seed=2)
    gist = gist_of(saying(40, french), keyword="asthme", baseline=baseline)
    assert gist.what([]) == "Asthme"


def test_a_long_title_loses_a_whole_part():
    congo = place("Democratic Republic of the Congo", "country")
    title = titles.title("New Ebola cases and health workers", congo)
    assert title == "New Ebola cases in the Democratic Republic of the Congo"


def test_a_far_place_takes_the_word_that_people_put_before_it():
    texts = pl.Series(["sent to Rwanda", "a flight to Rwanda", "life in Rwanda"])
    assert titles.preposition_for(["Rwanda"], texts) == "to"
    assert titles.preposition_for(["Peru"], texts) == "in"
