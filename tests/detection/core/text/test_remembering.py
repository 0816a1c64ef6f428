"""What is remembered is what would have been worked out afresh."""

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from detection.core.languages.words import stems
from detection.core.text import hashtags
from detection.core.text.remembering import remembered, remembering
from detection.core.text.tokens import as_written, tokenise

WORDS = [
    "Flooded",
    "flood",
    "#FloodWatch",
    "#a",
    "الحمى",
    "地震です",
    "@ann",
    "http://a.b/c",
    "",
    "!",
]
texts = st.lists(st.lists(st.sampled_from(WORDS)).map(" ".join), max_size=6)


def answers(some):
    some = pl.Series(some, dtype=pl.String)
    cut = [tokenise(some), as_written(some)]
    numbered = [(each.distinct.to_list(), each.at.tolist(), each.edges.tolist()) for each in cut]
    return numbered, hashtags.sets_in(some).to_list(), stems(cut[1].distinct).to_list()


@given(texts, texts, texts)
def test_no_answer_depends_on_what_was_read_before(first, second, third):
    afresh = answers(second), answers(third + first)
    with remembering():
        answers(first + second)
        assert (answers(second), answers(third + first)) == afresh


def test_a_string_is_worked_on_once_and_forgotten_at_the_end():
    seen = []
    lengths = remembered(lambda strings: seen.extend(strings) or strings.str.len_chars())
    with remembering():
        lengths(pl.Series(["a", "bb", "a"]))
        assert lengths(pl.Series(["ccc", "bb"])).to_list() == [3, 2]
    lengths(pl.Series(["a"]))
    assert seen == ["a", "bb", "ccc", "a"]
