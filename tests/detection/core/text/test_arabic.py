import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from detection.core.text import arabic
from detection.core.text.tokens import tokenise


def through(function, text):
    return pl.select(function(pl.lit(text, pl.String))).item()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("حُمَّى", "حمي", id="diacritics and final ya"),
        pytest.param("عاجـــل", "عاجل", id="tatweel"),
        pytest.param("إصابة أطفال", "اصابه اطفال", id="hamza and ta marbuta"),
        pytest.param("تعبااان كتيييير", "تعبان كتير", id="stretched letters"),
        pytest.param("ممطر", "ممطر", id="a double letter is spelling"),
        pytest.param("٢٠١٨ ۴۵", "2018 45", id="digits"),
        pytest.param("Sooo ill", "Sooo ill", id="other scripts"),
    ],
)
def test_normalise(text, expected):
    assert through(arabic.normalise, text) == expected


@given(st.text("اأآبةهىيـَّ ٣", max_size=12))
def test_normalising_twice_changes_nothing(text):
    once = through(arabic.normalise, text)
    assert through(arabic.normalise, once) == once


def test_tokens_keep_their_spelling_and_break_at_arabic_punctuation():
    tokens = tokenise(pl.Series(["أمطارٌ غزيـرة، أين؟ ٣ #سيول_جدة ﻻ"])).frame()["token"].to_list()
    assert tokens == ["أمطار", "غزيرة", ",", "أين", "?", "3", "سيول", "جدة", "لا"]


@pytest.mark.parametrize(
    "forms",
    [
        "سيول السيول والسيول بالسيول للسيول وسيول",
        "سياره السيارات سيارات",
        "فيضان الفيضانات",
        "floods",
    ],
)
def test_the_forms_of_a_word_share_a_stem(forms):
    stems = {through(arabic.stem, form) for form in forms.split()}
    assert len(stems) == 1
    assert forms.startswith(stems.pop())


def test_a_broken_plural_shares_its_root():
    words = pl.Series(["مطر", "الامطار", "rains", None])
    assert arabic.roots(words).to_list() == ["مطر", "مطر", "rains", None]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("حريق @a_long_name @other https://example.org/a/b", True),
        ("تحديث iPhone الجديد", True),
        ("Fire in the old market #عاجل", False),
        ("", False),
        (None, False),
    ],
)
def test_is_arabic(text, expected):
    assert through(arabic.is_arabic, text) is expected


def test_stop_words_are_known_as_written_as_folded_and_after_and():
    assert {"إلى", "الي", "وفي", "عشان"} <= arabic.STOP_WORDS
