import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from detection.core.text.numbered import Numbered
from detection.core.text.tokens import plain, split, tokenise

lists = st.lists(st.none() | st.lists(st.text("abé", max_size=2), max_size=4), max_size=6)


def numbered(values):
    return Numbered.of(pl.Series(values, dtype=pl.List(pl.String)))


def as_lists(found):
    rows = found.frame().rows()
    return [[token for row, token in rows if row == number] for number in range(len(found))]


@given(lists)
def test_numbering_loses_nothing_and_keeps_each_string_once(values):
    found = numbered(values)
    assert as_lists(found) == [value or [] for value in values]
    assert sorted(found.distinct) == sorted({item for value in values for item in value or []})


def test_taking_texts_keeps_only_their_strings():
    taken = numbered([["a", "b"], [], ["c", "a"]]).take(np.array([2, 1, 2]))
    assert as_lists(taken) == [["c", "a"], [], ["c", "a"]]
    assert sorted(taken.distinct) == ["a", "c"]


def test_a_neighbour_is_never_in_another_text():
    found = numbered([["a", "b"], ["c"]])
    assert found.beside(np.arange(3), 1).tolist() == [1, -1, -1]
    assert found.beside(np.arange(3), -1).tolist() == [-1, 0, -1]


parts = ["a", "B", " ", "\n", "@", "#", ".", "\u0301", "ΟΣ", "http://x", "&amp;", "ﬁ", "حُمى", "🤒"]


@given(st.lists(st.none() | st.lists(st.sampled_from(parts), max_size=8).map("".join), max_size=5))
def test_tokenising_by_pieces_gives_the_whole_texts_tokens(texts):
    texts = pl.Series(texts, dtype=pl.String)
    whole = pl.select(split(plain(pl.lit(texts)))).to_series().to_list()
    assert as_lists(tokenise(texts)) == [tokens or [] for tokens in whole]
