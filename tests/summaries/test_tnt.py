import math

import polars as pl
import pytest
from scipy.sparse import csr_matrix

from summaries.core.paper import tnt
from summaries.core.paper.coherence import pcss, pcss_between
from summaries.core.paper.news import Document, link_news
from summaries.core.paper.ranking import top_posts
from summaries.core.vectors import tf_idf
from tests.study import NOW


def documents(first_id, *titles):
    return [
        Document(n, f"https://example.org/{n}", t, "", NOW) for n, t in enumerate(titles, first_id)
    ]


SMOG = documents(1, "Smog warning for London", "London smog warning extended")
DUST = documents(11, "Dust behind London smog warning")
FILM = documents(21, "Joy as film wins award", "Film wins top award")


def test_pcss_is_the_mean_cosine_less_its_deviation():
    # The cosines are 0.6, 0 and 0.8: mean 1.4 / 3, mean square 1 / 3.
    expected = 1.4 / 3 - math.sqrt(1 / 3 - (1.4 / 3) ** 2)
    assert pcss(csr_matrix([[1, 0], [0.6, 0.8], [0, 1]])) == pytest.approx(expected)
    assert pcss(csr_matrix([[1, 0]])) is None


def test_pcss_between_sets_takes_only_pairs_across_them():
    # The cosines are 0.6 and 0.8: mean 0.7, deviation 0.1.
    assert pcss_between(csr_matrix([[1, 0], [0, 1]]), csr_matrix([[0.6, 0.8]])) == pytest.approx(
        0.6
    )


def test_tf_idf_weighs_the_rarer_word_more():
    rare = 1 + math.log(3 / 2)
    first = tf_idf([["a", "b"], ["a"]]).toarray()[0]
    assert first == pytest.approx([1 / math.hypot(1, rare), rare / math.hypot(1, rare)])


def test_a_coherent_story_that_no_other_term_found_is_dropped():
    good, links = link_news({"smog": SMOG, "joy": FILM, "dust": DUST, "none": []})
    assert good == ["smog", "dust"]
    # Each term's best article comes first.
    assert [(link.article_id, *link.shared_words) for link in links] == [
        (1, "smog"),
        (11, "dust"),
        (2, "smog"),
    ]


def test_titles_that_mostly_share_words_are_related_and_one_chance_word_is_not():
    smog = documents(1, "Smog alert issued today", "London smog worsens again", "Schools fear smog")
    air = documents(
        11, "Pollution alert extended", "Pollution chokes London", "Pollution harms lungs"
    )
    film = [*FILM, *documents(31, "Film opens in London")]
    assert link_news({"smog": smog, "pollution": air, "film": film})[0] == [
        "smog",
        "pollution",
    ]


def test_one_term_alone_links_nothing():
    assert link_news({"smog": SMOG, "none": []}) == ([], [])


def test_a_term_whose_articles_do_not_cohere_is_dropped():
    # One pair in ten is identical and nine share nothing: 0.1 - 0.3.
    mixed = documents(31, "Smog warning", "Smog warning", "Rail fares", "Tennis final", "Bank rate")
    assert link_news({"smog": SMOG, "mixed": mixed, "again": mixed}) == ([], [])


def test_articles_cohere_through_their_stems():
    stems = documents(1, "Pollution", "Pollution", "Polluted", "Polluting", "Pollutes")
    assert link_news({"one": stems, "two": stems})[0] == ["one", "two"]


def test_top_posts_are_nearest_the_mean():
    texts = pl.Series(["tea", "smog cough", "Smog cough!", "smog haze", "ignored"])
    assert top_posts(texts, [0, 1, 2, 3]) == [1, 2, 3, 0]
    assert top_posts(pl.Series(["the", "🤒"]), [0, 1]) == [0, 1]


def explain(baseline, news):
    gist = pl.Series(["inhaler"] * 20 + ["smog"] * 8 + ["dust"] * 12)
    return tnt.explain(
        gist,
        pl.Series(baseline),
        keyword="asthma",
        common_words=set(),
        search=lambda term: news.get(term, []),
    )


def test_summary_posts_hold_a_term_that_found_news():
    explanation = explain(["inhaler"] * 100, {"smog": SMOG, "asthma": DUST})
    assert [term.text for term in explanation.terms] == ["dust", "smog"]
    assert explanation.news_terms == ["smog", "asthma"]
    assert explanation.summary_top == [20, 21, 22, 23, 24]
    assert explanation.gist_top == [0, 1, 2, 3, 4]


def test_without_news_summary_posts_hold_any_term():
    assert explain(["inhaler"] * 100, {}).summary_top == [28, 29, 30, 31, 32]


def test_without_terms_there_are_only_the_gists_top_posts():
    explanation = explain(["inhaler"] * 20 + ["smog"] * 8 + ["dust"] * 12, {})
    assert (explanation.terms, explanation.summary_top) == ([], [])
    assert len(explanation.gist_top) == 5
