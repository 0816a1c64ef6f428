import polars as pl
import pytest

from detection.core.text import hashtags


@pytest.mark.parametrize(
    ("tag", "expected"),
    [
        ("#HighParkFire", "High Park Fire"),
        ("#NHSStrike", "NHS Strike"),
        ("#IAmSick", "I Am Sick"),
        ("#MPs", "MPs"),
        ("#covid19uk", "covid 19 uk"),
        ("#امطار_الكويت", "امطار الكويت"),
        ("#جدةRain", "جدة Rain"),
    ],
)
def test_a_hashtags_words(tag, expected):
    assert pl.select(hashtags.words(pl.lit(tag))).item().to_list() == expected.split()
