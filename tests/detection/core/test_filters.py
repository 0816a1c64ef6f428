from math import log

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.core.filters import linear
from detection.core.filters.features import Recipe
from detection.core.filters.training import Trainer, train
from detection.core.method import Method
from detection.core.text.tokens import tokenise
from detection.pipelines.filters import shipped_filters
from detection.pipelines.filters.classifiers import shipped_filter

ILLNESS = shipped_filter("illness")


def score(model, *texts):
    return model.score(tokenise(pl.Series(texts, dtype=pl.String)))


def kept(model, *texts):
    return linear.keeps(score(model, *texts)).tolist()


def examples(keep, drop):
    return pl.DataFrame({"text": keep + drop, "keep": [True] * len(keep) + [False] * len(drop)})


def test_naive_bayes_scores_the_log_of_the_odds():
    model = train(Recipe.BAYES, examples(["the fire", "fires smoke"], ["lunch"]))
    # Three words, each count plus one: fire is 3/6 of the kept and 1/4 of the dropped. Prior 2:1.
    assert score(model, "a fire", "unheard") == pytest.approx([log(2 * 2), log(2)], abs=1e-3)


TEXTS = ["I have flu.", "", "عندي حمى", "flu jab? no", "😷", "news: 12 dead\nmy head hurts", "a"]
ALONE = {text: score(ILLNESS, text)[0] for text in TEXTS}


@given(st.lists(st.sampled_from(TEXTS), max_size=6))
def test_a_text_gets_exactly_the_same_score_whatever_stands_beside_it(texts):
    assert score(ILLNESS, *texts).tolist() == [ALONE[text] for text in texts]


def test_training_separates_its_examples_and_survives_storing():
    given = examples(["river over the road", "river is rising"], ["flood of mail", "a mail"])
    model = linear.Filter.from_bytes(train(Recipe.GENERAL, given).to_bytes())
    assert kept(model, *given["text"]) == given["keep"].to_list()


def test_a_language_without_examples_is_kept():
    model = train(Recipe.GENERAL, examples(["river"], ["mail", "more mail", "post"]))
    assert kept(model, "mail", "وصل البريد mail") == [False, True]


def test_a_word_of_one_private_post_leaves_no_weight():
    trainer = Trainer(Recipe.BAYES, pl.Series(["fire zebulon", "fire", "lunch", "lunch"]), True)
    model = trainer.fit(np.array([True, True, False, False]), np.ones(4))
    assert score(model, "zebulon") == score(model, "unheard") < score(model, "fire")


@pytest.mark.parametrize(
    ("name", "recipe"), [(n, r) for n, recipes in shipped_filters.RECIPES.items() for r in recipes]
)
def test_the_shipped_weights_are_what_the_examples_give(name, recipe):
    given = shipped_filters.examples(name, recipe)
    stored = linear.Filter.from_bytes(shipped_filters.weights(name, recipe))
    texts = given["text"].gather_every(5)
    assert score(stored, *texts) == pytest.approx(score(train(recipe, given), *texts), abs=0.03)


@pytest.mark.parametrize("frame", ["I have {}", "I've got {} and I hate it", "my niece has {}"])
def test_the_illness_filter_keeps_the_plainest_reports_of_any_symptom(frame):
    symptoms = ["a fever", "a cough", "a headache", "flu", "a rash", "the shakes", "earache"]
    assert all(kept(ILLNESS, *map(frame.format, symptoms)))


def test_the_illness_filter_keeps_self_reports_and_drops_talk():
    reports = ["I've been in bed with flu since Monday", "my throat is so sore this morning"]
    talk = ["New study links flu to air travel https://example.org", "Cup fever grips the city"]
    assert kept(ILLNESS, *reports, *talk) == [True, True, False, False]


@pytest.mark.parametrize("method", ["best", "paper"])
def test_the_event_filter_reads_both_languages(method):
    model = shipped_filter("event", Method(method))
    events = ["Police close the bridge after a lorry fire", "إصابة ستة في انفجار قرب الميناء"]
    chatter = ["love my cat so much", "صباح الورد يا أغلى الناس"]
    assert model.recipe == {"best": Recipe.EVENT, "paper": Recipe.BAYES}[method]
    assert kept(model, *events, *chatter) == [True, True, False, False]


@pytest.mark.parametrize("name", ["illness", "event"])
def test_a_language_that_a_shipped_filter_cannot_read_is_kept(name):
    texts = ["tengo fiebre y dolor de cabeza", "Incendie dans un immeuble à Lyon", "東京で地震"]
    assert all(kept(shipped_filter(name), *texts))
    assert kept(shipped_filter(name), "Love the new café, go and try it") == [False]


def test_another_language_can_be_taught():
    model = train(Recipe.GENERAL, examples(["el río se desborda"], ["el correo de hoy"]))
    assert kept(model, "el río", "el correo", "the mail") == [True, False, True]
