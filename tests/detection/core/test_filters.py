import io
from math import log

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from detection.core.filters import linear
from detection.core.filters.features import Recipe, Texts
from detection.core.filters.training import Trainer, train
from detection.core.languages import folders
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


@settings(max_examples=20)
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


REPORT_AND_TALK = {
    "ar": ("عندي حمى وصداع من أمس", "وزارة الصحة تعلن بدء حملة التطعيم ضد الإنفلونزا"),
    "de": ("Ich liege mit Fieber im Bett", "Experten raten zur Impfung gegen Grippe"),
    "es": ("Tengo mucha tos desde ayer", "El ministerio confirma un brote de gripe aviar"),
    "fr": ("J'ai mal à la gorge depuis hier", "Le ministère lance la vaccination contre la grippe"),
    "id": ("Aku batuk terus dari kemarin", "Pemerintah mencatat kasus flu burung meningkat"),
    "it": ("Ho la tosse da ieri sera", "Gli esperti consigliano il vaccino contro l'influenza"),
    "ja": ("昨日から熱があってつらい", "政府がインフルエンザのワクチン接種を発表"),
    "pt": ("Estou com tosse desde ontem", "Ministério anuncia vacinação contra a gripe"),
    "ru": ("У меня со вчера сильный кашель", "Минздрав сообщил о вакцинации против гриппа"),
    "tr": ("Dünden beri boğazım ağrıyor", "Bakanlık grip aşısı için uyardı"),
    "zh": ("我从昨天开始发烧", "专家提醒接种流感疫苗"),
}


@pytest.mark.parametrize("code", REPORT_AND_TALK)
def test_each_language_keeps_a_report_of_illness_and_drops_the_news(code):
    assert kept(ILLNESS, *REPORT_AND_TALK[code]) == [True, False]


def test_a_language_with_cues_and_no_examples_learns_from_the_others():
    given = shipped_filters.examples("illness", Recipe.ILLNESS)
    model = train(Recipe.ILLNESS, given.filter(pl.col("lang").is_in(["es", "de", "pt"])))
    assert kept(model, *REPORT_AND_TALK["it"]) == [True, False]


@pytest.mark.parametrize("code", folders.supported())
def test_a_language_names_only_the_classes_that_english_does(code):
    english = folders.supported()["en"].cues()
    for section, classes in folders.supported()[code].cues().items():
        assert set(classes) <= set(english[section])


@pytest.mark.parametrize("name", ["illness", "event"])
def test_a_language_that_a_shipped_filter_cannot_read_is_kept(name):
    texts = ["Dziękuję wszystkim za miłe życzenia", "좋은 아침입니다", "Καλημέρα σε όλους"]
    texts += ["Дякую всім за привітання", "Bedankt voor jullie lieve berichtjes"]
    assert score(shipped_filter(name), *texts).tolist() == [1] * 5
    assert kept(shipped_filter(name), "Love the new café, go and try it") == [False]


def test_a_tag_names_the_language_unless_the_words_plainly_say_otherwise():
    french = "Je suis au lit avec la grippe depuis trois jours et je tousse beaucoup"
    texts = pl.Series(["virus", "virus", "virus", french, french])
    dutch, listed, german, mistagged, untagged = ILLNESS.score(
        tokenise(texts), pl.Series(["nl", "nl,de", "de-AT", "en", None])
    )
    assert dutch == 1 != german == listed
    assert mistagged == untagged


def test_a_filter_stored_without_its_languages_has_english_arabic_and_the_rest():
    slot = Texts(tokenise(pl.Series(["river"])), "en").blocks(Recipe.GENERAL)[0].slots
    file = io.BytesIO()
    weights, intercepts = np.array([4], np.float16), np.array([-1.0, -2.0, -3.0])
    np.savez(file, recipe="general", steps=slot, weights=weights, intercepts=intercepts)
    model = linear.Filter.from_bytes(file.getvalue())
    assert score(model, "river", "وصل البريد", "le courrier est arrivé").tolist() == [3, -2, -3]


def test_another_language_can_be_taught():
    model = train(Recipe.GENERAL, examples(["el río se desborda"], ["el correo de hoy"]))
    assert kept(model, "el río", "el correo", "the mail") == [True, False, True]
