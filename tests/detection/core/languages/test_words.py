import polars as pl
import pytest

from detection.core.languages import shares
from detection.core.languages.words import Words, event_words, stems
from detection.core.text.stems import searchable
from detection.core.text.tokens import as_written


@pytest.mark.parametrize(
    ("text", "content"),
    [
        ("Three die in war at sea", "Three die war sea"),
        ("Die Grippe war sehr schlimm", "Grippe schlimm"),
        ("Espero que sea un incendio pequeño", "Espero incendio pequeño"),
        ("La grippe est dans la ville und ich", "grippe ville"),
        ("В городе был пожар", "городе пожар"),
        ("我们的学校发生了火灾", "学校 火灾"),
        ("学校で火事がありました", "学校 火事"),
        ("حريق في المدينة وفي السوق", "حريق المدينة السوق"),
    ],
)
def test_a_stop_word_is_one_only_in_its_own_language(text, content):
    words = as_written(pl.Series([text]))
    assert " ".join(words.frame()["token"].filter(~Words(words).are("stop_words"))) == content


@pytest.mark.parametrize(
    "forms",
    [
        "floods flooding",
        "évacués évacuée",
        "inundación inundaciones",
        "пожар пожаре",
        "deprem depremde",
        "kebakaran terbakar",
        "Überschwemmung Überschwemmungen",
    ],
)
def test_the_forms_of_a_word_share_a_stem(forms):
    assert stems(pl.Series(forms.split())).n_unique() == 1


def test_an_event_word_that_is_commoner_in_english_is_left_out():
    assert {"brand", "feuer"} & set(event_words()) == {"feuer"}


def test_shares_take_the_tag_first_and_name_a_large_unsupported_language():
    posts = pl.DataFrame(
        [
            ("the bridge is closed again", None),
            ("the bridge is closed again", "fr,en"),
            ("de brug is vandaag weer gesloten voor het verkeer", None),
            ("Сьогодні міст знову закритий для руху", None),
        ],
        ["text", "lang"],
        orient="row",
    )
    assert shares.described(shares.shares(posts)).startswith(
        "English 25%, French 25%, Dutch 25%, Ukrainian 25%. Not supported: Dutch, Ukrainian;"
    )


def test_a_search_is_spelt_as_keywords_are():
    assert list(searchable(pl.Series(["الإِنفلونزا", "FIÈVRE", "Straße"]))) == [
        "الانفلونزا",
        "fievre",
        "strasse",
    ]
