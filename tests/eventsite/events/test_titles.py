import pytest
from django.utils import translation

from detection.core.geo.place import Place
from eventsite.events.titles import for_reader, group_name

LONDON = Place("London", "", None, "GB", "city", 0, 0)
HAVRE = Place("Le Havre", "", None, "FR", "city", 0, 0)
USA = Place("United States", "", "الولايات المتحدة", "US", "country", 0, 0)


@pytest.mark.parametrize(
    ("code", "title", "what", "place", "expected"),
    [
        ("en-gb", "Fever in London", "Fever", LONDON, "Fever in London"),
        ("fr", "Fever in London", "Fever", LONDON, "Fièvre à Londres"),
        ("es", "Fever in London", "Fever", LONDON, "Fiebre en Londres"),
        ("fr", "Fever in Le Havre", "Fever", HAVRE, "Fièvre au Havre"),
        ("fr", "Fever in the United States", "Fever", USA, "Fièvre (États-Unis)"),
        ("ar", "Fever in the United States", "Fever", USA, "حمى في الولايات المتحدة"),
        ("es", "Talk of fever", "Talk of fever", None, "Comentarios sobre fiebre"),
        ("fr", "Fever in London, Kent", "Fever", LONDON, "Fièvre à Londres, Kent"),
        ("es", "Fever", "Fever", None, "Fiebre"),
        (
            "es",
            "Yellow fever in London",
            "Yellow fever",
            LONDON,
            "Fiebre (Yellow fever) en Londres",
        ),
        ("ar", "Fever and ضباب", "Fever and ضباب", None, "حمى وضباب"),
        ("es", "Fever from the United States", "Fever", USA, "Fiebre (Estados Unidos)"),
        ("fr", "Fever in Springfield", "Fever", USA, "Fièvre à Springfield"),
        ("fr", "Incendie in London", "Incendie", LONDON, "Incendie à Londres"),
        ("fr", "Fever in London: smog", "", LONDON, "Fever in London: smog"),
    ],
)
def test_the_group_and_the_place_are_in_the_readers_language(code, title, what, place, expected):
    with translation.override(code):
        assert for_reader(title, what, "fever", place) == expected


def test_a_disease_with_and_in_its_name_is_translated_whole():
    what, group = "Hand, foot and mouth disease", "hand foot and mouth disease"
    with translation.override("fr"):
        said = for_reader(f"{what} in London", what, group, LONDON)
    assert said == "Pieds-mains-bouche à Londres"


def test_a_search_finds_a_group_by_the_name_that_the_reader_sees():
    with translation.override("es"):
        assert group_name("diarrhea") == "diarrea"
