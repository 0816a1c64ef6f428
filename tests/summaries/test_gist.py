from datetime import timedelta

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2_contingency

from summaries.core.reading import read
from summaries.core.terms.contrast import Contrast
from summaries.core.terms.onset import onset
from tests.study import NOW
from tests.summaries.posts import PETITION, explain, saying

SMOG = saying(30, "asthma", "air pollution") + saying(
    20, "asthma", "air pollution", "a Sahara dust"
)
USUAL = saying(30, "asthma")


def terms(explanation):
    return [term.text for term in explanation.terms]


def test_terms_are_whole_phrases_that_share_no_word():
    explanation = explain(SMOG + USUAL)
    assert [term.written for term in explanation.terms] == ["air pollution", "Sahara dust"]
    shares = [(term.gist_share, term.baseline_share) for term in explanation.terms]
    assert shares == [(50 / 80, 0), (20 / 80, 0)]


def test_a_phrase_can_span_a_stop_word():
    assert terms(explain(saying(30, "asthma", "fire at Drax") + USUAL)) == ["fire at drax"]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("first batch of COVID-19", "first batch of COVID-19"),
        ("e-cigarette", "e-cigarette"),
        ("anti-vaccine", "anti-vaccine"),
        ("St George’s Hospital", "St George's Hospital"),
        ("Patel's", "Patel"),
        ("smog\nhaze", "smog, haze"),
    ],
)
def test_a_term_cuts_no_word_and_crosses_no_line(said, expected):
    found = explain(saying(30, "asthma", said) + USUAL).terms
    assert sorted(term.written for term in found) == sorted(expected.split(", "))


def test_an_acronym_keeps_its_capitals_though_some_leave_them_off():
    texts = saying(24, "asthma", "the RSV") + saying(6, "asthma", "the rsv")
    assert explain(texts + USUAL).terms[0].written == "RSV"


def test_a_pair_can_rise_though_neither_word_does():
    before = saying(250, "asthma", "school", "bus") + saying(250, "asthma")
    assert terms(explain(saying(30, "asthma", "school bus") + USUAL, baseline=before)) == [
        "school bus"
    ]


def test_the_usual_talk_has_no_terms():
    explanation = explain(saying(200, "asthma", "on Sunday"))
    assert (explanation.terms, explanation.summary_top) == ([], [])


@pytest.mark.parametrize(("said", "expected"), [("autumn", False), ("thunderstorm asthma", True)])
def test_a_term_of_few_posts_chooses_top_posts_only_if_it_holds_the_keyword(said, expected):
    explanation = explain(saying(6, "asthma", said) + saying(60, "asthma"))
    assert (terms(explanation), bool(explanation.summary_top)) == ([said], expected)


def test_a_copied_petition_counts_once_even_with_words_added():
    petitions = [f"{comment} {PETITION}" for comment in saying(200, "asthma")]
    explanation = explain(petitions + SMOG)
    assert terms(explanation) == ["air pollution", "sahara dust"]
    assert explanation.copied_posts == 200
    assert sum(row < 200 for row in explanation.summary_top) == 1


def test_a_campaign_with_nothing_else_is_named_by_its_words():
    explanation = explain([PETITION] * 60 + USUAL)
    assert "open letter" in " ".join(terms(explanation))
    assert explanation.copied_posts == 60


def test_one_busy_author_counts_once():
    texts = saying(100, "asthma", "miracle herbs") + SMOG
    explanation = explain(texts, authors=[7] * 100 + list(range(100, 150)))
    assert terms(explanation) == ["air pollution", "sahara dust"]


def test_two_causes_are_both_in_the_first_terms_and_the_top_posts():
    big = saying(150, "asthma", "smog", "haze", "traffic", "fumes", "diesel")
    texts = big + saying(25, "asthma", "inhaler recall")
    explanation = explain(texts)
    assert terms(explanation)[1] == "inhaler recall"
    assert ["recall" in texts[row] for row in explanation.summary_top[:2]] == [False, True]


def test_top_posts_are_different_texts_by_different_people():
    texts = ["asthma from air pollution and Sahara dust"] * 5 + SMOG
    authors = [n % 6 for n in range(len(texts))]
    explanation = explain(texts, authors=authors)
    for rows in explanation.summary_top, explanation.gist_top:
        assert len({texts[row] for row in rows}) == len({authors[row] for row in rows}) == 5


def test_two_comments_on_one_headline_are_not_both_top_posts():
    headline = "Asthma: air pollution and Sahara dust reach a record"
    comments = [" ".join(saying(3, "so", seed=n)) for n in range(2)]
    explanation = explain([f"{headline} {comment}" for comment in comments] + ["asthma"] * 3)
    assert sum(row < 2 for row in explanation.gist_top) == 1


@pytest.mark.parametrize(
    ("is_local", "is_early", "expected"),
    [
        pytest.param(False, False, ["smog"], id="it has doubled"),
        pytest.param(True, False, [], id="it is a local word"),
    ],
)
def test_a_word_that_the_area_always_uses_is_no_term(is_local, is_early, expected):
    before = pl.DataFrame({"text": saying(20, "asthma", "smog") + saying(480, "asthma")})
    before = before.with_columns(
        is_local=pl.col("text").str.contains("smog") & is_local, is_early=is_early
    )
    assert terms(explain(saying(30, "asthma", "smog") + USUAL, baseline=before)) == expected


def test_a_running_storys_subject_is_still_named():
    before = pl.DataFrame({"text": saying(200, "asthma") + saying(200, "asthma", "wildfire")})
    before = before.with_columns(is_local=False, is_early=pl.int_range(pl.len()) < 200)
    (term,) = explain(saying(30, "asthma", "wildfire") + USUAL, baseline=before).terms
    assert (term.text, term.gist_share, term.baseline_share) == ("wildfire", 0.5, 0.5)


def test_the_main_subject_is_named_even_if_it_filled_the_whole_baseline():
    before = pl.DataFrame({"text": saying(400, "asthma") + saying(200, "asthma", "wildfire")})
    before = before.with_columns(is_old=pl.int_range(pl.len()) < 200)
    (term,) = explain(saying(30, "asthma", "wildfire") + USUAL, baseline=before).terms
    assert (term.text, term.baseline_share) == ("wildfire", 0.5)


def test_the_keyword_may_stand_inside_a_second_phrase():
    texts = saying(40, "Asthma Week") + saying(20, "World Asthma Day") + USUAL
    assert terms(explain(texts)) == ["asthma week", "world asthma day"]


def test_arabic_terms_join_attached_forms_and_keep_their_spelling():
    texts = saying(20, "ربو", "الأتربة") + saying(10, "ربو", "بالاتربه") + saying(30, "ربو")
    (term,) = explain(texts, keyword="ربو").terms
    assert (term.text, term.gist_share) == ("الأتربة", 0.5)


def test_hashtags_are_read_as_their_words():
    texts = pl.Series(["#AirPollution #air_pollution2", "#airpollution #SmoG", "smog, smog air"])
    assert read(pl.concat([texts] * 2)).content()[:2] == [
        ["air", "pollut", "air", "pollut"],
        ["air", "pollut", "smog"],
    ]


def test_the_likelihood_ratio_agrees_with_scipy():
    reading = read(pl.Series(["smog"] * 12 + ["tea"] * 28 + ["smog"] * 5 + ["tea"] * 195))
    nowhere = np.zeros(240, bool)
    g2 = Contrast(reading, 40, np.ones(240), *[nowhere] * 3).g2[reading.number_of["smog"]]
    table = [[12, 28], [5, 195]]
    assert g2 == pytest.approx(chi2_contingency(table, False, "log-likelihood").statistic)


@given(st.lists(st.text("ab #_.@'-1سيل🤒\n", max_size=20), max_size=12), st.booleans())
def test_any_texts_can_be_explained(texts, has_baseline):
    explanation = explain(texts * 4, texts, baseline=texts if has_baseline else [])
    assert len(set(explanation.gist_top)) == len(explanation.gist_top) <= 5
    assert bool(explanation.gist_top) == bool(texts)


def test_stray_posts_do_not_move_the_onset():
    times = pl.Series([NOW + timedelta(hours=h) for h in [1, 9, 20, *np.arange(30, 40, 0.25)]])
    assert onset(times, NOW, NOW + timedelta(hours=48)) == NOW + timedelta(hours=30)
