import polars as pl
import pytest

from detection.core.text.greetings import only_mark_holiday


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Happy New Year to you", True),
        ("#HappyNewYear", True),
        ("Feliz Ano Novo!", True),
        ("Earthquake on New Year's Day", False),
        ("New Year fireworks", False),
        ("to you", False),
    ],
)
def test_posts_only_mark_a_holiday_if_they_share_its_name_alone(text, expected):
    texts = pl.Series([f"{text} {letter * 4}" for letter in "bcdfghjk"])
    assert only_mark_holiday(texts, ["New Year's Day (observed)", "Ano Novo"]) is expected
