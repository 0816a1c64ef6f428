from datetime import date

import pytest

from detection.core.errors import UserError
from detection.sources.counts import read_counts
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
        ("a,flu,vomit*", "has a wildcard"),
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


def test_counts_keep_the_day_as_written_and_an_empty_count_as_missing(write):
    file = write("series,day,count\na,2021-05-13T00:00:00+10:00,1 200\na,2021-05-14,\n")
    assert read_counts(file).drop("step", "total").rows() == [
        ("a", date(2021, 5, 13), 1200),
        ("a", date(2021, 5, 14), None),
    ]


def test_three_decimals_are_read_where_another_count_shows_the_decimal_mark(write):
    file = write("series,day,count\na,2021-05-13,2.125\na,2021-05-14,2.5\n")
    assert read_counts(file)["count"].to_list() == [2.125, 2.5]


def test_hours_are_steps_too(write):
    file = write("series,hour,count\na,2021-05-13T09:00:00Z,1\na,2021-05-13T12:00:00Z,1\n")
    assert read_counts(file)["step"].diff()[1] == 3


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,2021-05-14,-1", "not a number of 0 or more"),
        ("a,2021-05-14,1.200", "thousands separator"),
        ("a,2021-05-13,2", "has this day in an earlier row"),
        (",2021-05-14,2", "no series"),
    ],
)
def test_a_bad_count_refuses_the_file(write, row, cause):
    with pytest.raises(UserError, match=f"row 3: .*{cause}"):
        read_counts(write(f"series,day,count\na,2021-05-13,1\n{row}\n"))


def test_every_row_has_a_text_to_judge(write):
    rows = read_texts(write('text\nwell, then\n""\nNA\n'))
    assert rows["text"].to_list() == ["well, then", "", "NA"]


def test_examples_need_both_classes(write):
    with pytest.raises(UserError, match="keep 1 and examples with keep 0"):
        read_examples(write("text,keep\na,1\nb,yes\n"))
