import math
from collections import Counter

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import fisher_exact

from summaries.core.paper.terms import Term, fisher_log_p, significant_terms, top_terms
from summaries.core.paper.words import commonest, terms_by_post
from summaries.core.titles import tnt_title


def significant(gist, baseline):
    frames = (terms_by_post(pl.Series(texts, dtype=pl.String)) for texts in (gist, baseline))
    return significant_terms(next(frames), len(gist), next(frames), len(baseline))


@pytest.mark.parametrize(
    ("table", "p"),
    [
        # Of the C(8,4) = 70 ways to draw four, 4 * 4 give three right and 1 gives all four.
        pytest.param((3, 4, 1, 4), 17 / 70, id="the lady tasting tea"),
        # All three fall in the gist: C(5,3) / C(20,3).
        pytest.param((3, 5, 0, 15), 10 / 1140, id="absent before"),
        pytest.param((5, 5, 0, 0), 1, id="no baseline"),
    ],
)
def test_fishers_p(table, p):
    assert math.exp(fisher_log_p(*table)) == pytest.approx(p)


@given(*[st.integers(0, 300)] * 4)
def test_fishers_p_agrees_with_scipy(a, b, c, d):
    expected = fisher_exact([[a, b], [c, d]], alternative="greater").pvalue
    assert math.exp(fisher_log_p(a, a + b, c, c + d)) == pytest.approx(expected, rel=1e-6)


def test_terms_whose_p_rounds_to_zero_are_still_ranked():
    assert fisher_log_p(4000, 5000, 0, 150_000) < fisher_log_p(3000, 5000, 0, 150_000) < -1000


def test_a_term_needs_five_percent_of_the_gist_and_a_significant_rise():
    gist = ["smog"] * 5 + ["dust"] * 4 + ["cough"] * 50 + ["tea"] * 41
    (term,) = significant(gist, ["cough"] * 450 + ["tea"] * 550)
    assert (term.text, term.gist_share, term.baseline_share) == ("smog", 0.05, 0)
    assert term.p_value == pytest.approx(math.comb(100, 5) / math.comb(1100, 5))


def test_terms_count_once_a_post_and_bigrams_cross_no_stop_word_or_break():
    text = "Air pollution and smog, smog. Dust 2021 @user https://example.org"
    found = sorted(terms_by_post(pl.Series([text]))["term"])
    assert found == ["air", "air pollution", "dust", "pollution", "smog"]


def test_the_top_terms_are_two_unigrams_and_two_bigrams():
    terms = [Term(text, 0.5, 0, 0) for text in ("a", "b c", "d", "e", "f g", "h i")]
    assert [term.text for term in top_terms(terms, set())] == ["a", "b c", "d", "f g"]


def test_a_common_word_is_no_term():
    terms = [Term(text, 0.5, 0.1, 0) for text in ("day", "good day", "rare")]
    assert [term.text for term in top_terms(terms, {"day"})] == ["rare"]


def test_ties_among_the_commonest_words_go_by_the_alphabet():
    assert commonest(Counter(z=1, b=1, c=2), 2) == ["c", "b"]


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        (["smog", "air", "air pollution", "pollution"], "Asthma in London: smog, air pollution"),
        (["london", "london asthma"], "Asthma in London"),
    ],
)
def test_a_title_repeats_no_word(terms, expected):
    assert tnt_title("Asthma in London", terms) == expected
