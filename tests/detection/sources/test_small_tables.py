import pytest

from detection.core.errors import UserError
from detection.sources.examples import read_examples
from detection.sources.keywords import GroupDefinition, read_keywords
from detection.sources.texts import read_texts


def test_keywords_are_grouped_without_regard_to_case_or_repeats(write):
    file = write("Type;Group;Alias\nSymptom;Flu;flu\nsymptom;flu ;Man  Flu\nsymptom;flu;FLU\n")
    assert read_keywords(file) == [GroupDefinition("symptom", "flu", ["flu", "man flu"])]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,flu,", "no alias"),
        ("a,flu,!!", "has no word"),
        ("a,flu,vo*mit", "has a wildcard"),
        ("a,flu,#NAME?", "is a spreadsheet's error"),
        ("a,flu,sentiment:sad", "is not sentiment:positive or"),
        ("a,flu,@nhs", "is a mention"),
        ('a,flu,"flu, cold"', "is a list"),
        ("a,fever,-hay fever", "has only exceptions"),
        ("b,flu,cold", "under another type"),
    ],
)
def test_an_alias_that_could_not_work_refuses_the_file(write, row, cause):
    with pytest.raises(UserError, match=f"row 3: .*{cause}"):
        read_keywords(write(f"type,group,alias\na,flu,flu\n{row}\n"))


@pytest.mark.parametrize("minus", ["'-", "=-", "–"])
def test_an_exception_survives_what_office_programs_do_to_its_minus(write, minus):
    (group,) = read_keywords(write(f"type,group,alias\na,b,fever\na,b,{minus}hay fever\n"))
    assert group.aliases == ["fever", "-hay fever"]


def test_every_row_has_a_text_to_judge(write):
    rows = read_texts(write('text\nwell, then\n""\nNA\n'))
    assert rows["text"].to_list() == ["well, then", "", "NA"]


def test_examples_need_both_classes(write):
    with pytest.raises(UserError, match="keep 1 and examples with keep 0"):
        read_examples(write("text,keep\na,1\nb,yes\n"))
