import pytest
from hypothesis import given
from hypothesis import strategies as st

from summaries.core.quotes import cleaned
from tests.summaries.posts import gist_of, saying

REPORT = "Smog brings asthma attacks across Leeds this morning"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT @bbc: Smog in Leeds https://t.co/x via @ann", "Smog in Leeds"),
        ("Bad #smog today 😷 #leeds #air", "Bad smog today"),
        ("Out with @ann and\n@bo.bsky.social today", "Out with … and … today"),
        ("PG&amp;E cut the power @ Napa, California", "PG&E cut the power"),
        ("word " * 60, "word " * 39 + "word…"),
    ],
)
def test_a_quote_is_one_line_without_handles_or_links(text, expected):
    assert cleaned([text]).to_list() == [expected]


@given(st.lists(st.sampled_from(["@ann", "https://t.co/x", "smog", "#air", "\n", ":", "RT"])))
def test_no_handle_or_link_is_ever_left(words):
    (quote,) = cleaned([" ".join(words)])
    assert not any(trace in quote for trace in ("@", "ann", "t.co", "🔗", "\n"))


def test_a_plain_report_of_what_and_where_is_quoted_first():
    texts = [*saying(20, "my asthma", "smog!"), REPORT.replace("Leeds", "town"), REPORT + " too"]
    assert gist_of(texts).quotes("Asthma", ["Leeds"])[0] == 21


@pytest.mark.parametrize("text", ["Fucking " + REPORT, "@ann " + REPORT, REPORT + " you f**kers"])
def test_abuse_and_replies_are_not_quoted_even_if_nothing_else_is_left(text):
    assert gist_of([text]).quotes("Asthma", ["Leeds"]) == []
