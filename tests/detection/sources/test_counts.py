from datetime import date

import polars as pl
import pytest

from detection.core.errors import UserError
from detection.sources.counts import gap_notes, read_counts


def test_counts_keep_the_day_as_written_and_an_empty_count_as_missing(write):
    file = write("series,day,count\na,2021-05-13T00:00:00+10:00,1 200\na,2021-05-14,\n")
    assert read_counts(file).select("series", "day", "count").rows() == [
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
        ("a,2021-05-14,many", "not a number of 0 or more"),
        ("a,2021-05-14,1.200", "thousands separator"),
        ("a,2021-05-13,2", "has this day in an earlier row"),
        (",2021-05-14,2", "no series"),
    ],
)
def test_a_bad_count_refuses_the_file(write, row, cause):
    with pytest.raises(UserError, match=f"row 3: .*{cause}"):
        read_counts(write(f"series,day,count\na,2021-05-13,1\n{row}\n"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("date,cases\n2024-01-01,4\n", [("cases", 4)], id="one series"),
        pytest.param("date,n,Status\n2024-01-01,4,final\n", [("n", 4)], id="a remark is no key"),
        pytest.param(
            ",Date,0-17,18+,Note\n0,2024-01-01,4,9,\n1,2024-01-02,5,11,late\n",
            [("0-17", 4), ("18+", 9), ("0-17", 5), ("18+", 11)],
            id="wide, with an index and notes",
        ),
        pytest.param(
            "date,region,age,count\n2024-01-01,N,0-4,1\n2024-01-01,N,5-9,2\n2024-01-01,S,0-4,3\n",
            [("N / 0-4", 1), ("N / 5-9", 2), ("S / 0-4", 3)],
            id="long, with two keys",
        ),
        pytest.param(
            "date,region,calls,visits\n2024-01-01,N,1,2\n",
            [("N / calls", 1), ("N / visits", 2)],
            id="both",
        ),
        pytest.param(
            "series,day,count\na b,2024-01-01,1\na\xa0b,2024-01-02,2\n",
            [("a b", 1), ("a b", 2)],
            id="spaces that look alike",
        ),
        pytest.param(
            'date,n\n2024-01-01,987\n2024-01-02,"1,234"\n',
            [("n", 987), ("n", 1234)],
            id="thousands",
        ),
    ],
)
def test_a_published_table_gives_a_row_for_each_count(write, text, expected):
    assert read_counts(write(text)).select("series", "count").rows() == expected


@pytest.mark.parametrize(
    ("text", "first_day"),
    [
        ("day,n\n2024-W01,1", date(2024, 1, 1)),
        ("week,n\n202053,1", date(2020, 12, 28)),
        ("year,week,n\n2021,1,1", date(2021, 1, 4)),
        ("MMWR Year,MMWR Week,n\n2014,53,1", date(2014, 12, 28)),
        ("epiweek,n\n202601,1", date(2026, 1, 4)),
        ("Week ending,n\n2024-01-06,1", date(2023, 12, 31)),
        ("date,n\n2023-01-01,1\n2023-01-08,1\n2023-01-22,1", date(2023, 1, 1)),
    ],
)
def test_a_week_is_known_however_it_is_written(write, text, first_day):
    first = read_counts(write(text)).select(pl.col("step").cast(pl.Date), "days").row(0)
    assert first == (first_day, 7)


def test_a_week_that_only_the_other_calendar_has_is_refused(write):
    with pytest.raises(UserError, match=r"row 2: .*no ISO week; try --weeks mmwr"):
        read_counts(write("week,n\n2014-W53,1\n"))


def test_suppressed_and_negative_counts_are_gaps_that_are_reported(write):
    counts = read_counts(write("day,ili\n2024-01-01,<5\n2024-01-02,-1\n2024-01-03,12\n"))
    assert counts["count"].to_list() == [None, None, 12]
    assert list(gap_notes(counts)) == [
        "Read as gaps: 1 suppressed, such as <5. The first is 'ili' for 2024-01-01.",
        "Read as gaps: 1 negative. The first is 'ili' for 2024-01-02.",
    ]
