import pytest

from summaries.core.paper.link_score import LinkScore
from tests.summaries.posts import explain, saying

POSTS = saying(40, "asthma", "smog", "pollution") + saying(40, "asthma")


def linked(*headlines, posts=POSTS, **options):
    return [headlines[link.article_id] for link in explain(posts, headlines, **options).news]


@pytest.mark.parametrize(
    ("headline", "is_linked"),
    [
        pytest.param("Smog brings record pollution", True, id="two risen words"),
        pytest.param("Asthma alert as smog spreads", True, id="a risen word and the keyword"),
        pytest.param("Leeds asthma wards fill", True, id="the keyword and the area"),
        pytest.param("Smog wins the Derby", False, id="one word"),
        pytest.param("New asthma drug approved", False, id="the keyword alone"),
        pytest.param("Leeds sign a striker", False, id="the area alone"),
        pytest.param("Smog and pollution close schools in Delhi", False, id="another place"),
    ],
)
def test_a_single_headline_is_linked_only_if_it_resembles_the_posts(headline, is_linked):
    assert bool(linked(headline)) == is_linked


def test_words_that_are_always_in_the_news_prove_little():
    assert linked("Smog brings record pollution", usual={"smog": 0.2, "pollut": 0.2}) == []


def test_words_that_no_post_uses_together_prove_nothing():
    posts = saying(40, "asthma", "smog") + saying(40, "asthma", "recall")
    assert linked("Smog forces a recall", posts=posts) == []


def test_a_copied_text_is_linked_only_to_a_headline_that_it_mostly_holds():
    stuffed = ["asthma miracle herbs! smog, pollution, NATO, Russia, bitcoin"] * 60
    quoted = "Miracle herbs for asthma"
    headlines = quoted, "Russia warns neighbours against a NATO bid"
    assert linked(*headlines, posts=stuffed + saying(20, "asthma")) == [quoted]


def test_a_link_says_why_it_was_made():
    (link,) = explain(POSTS, ["Smog chokes Leeds"]).news
    assert (link.shared_words, link.share_of_posts, link.names_area) == (
        ["smog", "Leeds"],
        0.5,
        True,
    )


def test_syndicated_copies_count_once_under_the_earliest():
    headline = "Smog brings record pollution levels"
    (link,) = explain(POSTS, [headline, headline.upper(), f"{headline} - The Daily Example"]).news
    assert (link.article_id, link.copies) == (0, 2)


def test_the_earliest_report_is_kept_among_five():
    first = "Forecasters expect smog and heavier pollution next week"
    later = [
        f"Asthma {word}: smog {word}ing, {word[::-1]} pollution"
        for word in ("alert", "fear", "warn", "threat", "risk", "toll")
    ]
    found = linked(first, *later)
    assert (len(found), found[-1]) == (5, first)


def test_f_half_weighs_precision_above_recall():
    score = LinkScore()
    outcomes = [(True, True, True)] * 3 + [(True, False, None), (True, True, False)]
    for newsworthy, is_linked, right in [*outcomes, (False, False, None), (True, True, None)]:
        score.add(is_newsworthy=newsworthy, is_linked=is_linked, is_right=right)
    assert score == LinkScore(3, 1, 2, 1, 1)
    assert score.f_half == pytest.approx(1.25 * 0.75 * 0.6 / (0.25 * 0.75 + 0.6))
    assert LinkScore().f_half is None
