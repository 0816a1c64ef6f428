from datetime import UTC, datetime

import polars as pl
import pytest

from detection.sources.files.input_file import InputFile
from detection.sources.tables.times import TimeReader


def read(text, **options):
    batch = pl.DataFrame({"at": [text], "problem": pl.Series([None], dtype=pl.String)})
    return TimeReader(InputFile(None, **options), "at").read(batch)["at"][0]


@pytest.mark.parametrize(
    "text",
    [
        "2021-05-13T09:30:00Z",
        "2021-05-13T09:30:00.999Z",
        "2021-05-13T11:30:00+02:00",
        "2021-05-13 09:30:00+00",
        "2021-05-13 09:30:00 UTC",
        "Thu May 13 09:30:00 +0000 2021",
        "Thu, 13 May 2021 10:30:00 BST",
        "Thu, 13 May 2021 11:30:00 CEST",
        "Thu May 13 2021 10:30:00 GMT+0100",
        "Qui, 13 Mai 2021 06:30:00 -0300",
        "Thu May 13 2021 10:30:00 GMT+0100 (British Summer Time)",
        "2021-05-13T10:30:00+01:00[Europe/London]",
        "1620898200",
        "1620898200123.0",
        "1620898200123",
        "1620898200123456",
        # The rest name no zone, so they are in London's summer time.
        "2021-05-13 10:30",
        "2021/05/13 10:30",
        "13/05/2021 10:30",
        "5/13/21 10:30 AM",
        "13 May 2021 10:30",
        "13-May-21 10:30",
        "13.05.2021 10.30",
        "13.05.2021 10.30.00",
        "2021-05-13 10-30-00",
        "10:30 AM · May 13, 2021",
        "١٣ مايو ٢٠٢١ ١٠:٣٠ ص",
        "44329.4375",
        "١٣/٠٥/٢٠٢١ ١٠:٣٠ ص",
    ],
)
def test_spellings_of_one_time(text):
    assert read(text, time_zone="Europe/London") == datetime(2021, 5, 13, 9, 30, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "May 2021",
        "10:30",
        "12",
        "03 04 2021",
        "21-05-13",
        "13 May 2021 10:30 XYZ",
        "9" * 30,
    ],
)
def test_nothing_is_guessed(text):
    assert read(text) is None


@pytest.mark.parametrize(("order", "month"), [("dmy", 4), ("mdy", 3)])
@pytest.mark.parametrize("text", ["03/04/2021", "03-04-21", "Sat 03/04/2021", "10:30 03/04/2021"])
def test_the_option_settles_the_order(text, order, month):
    assert read(text, date_order=order).month == month


def test_an_hour_that_came_twice_is_the_first():
    time = read("2021-10-31 01:30:00", time_zone="Europe/London")
    assert time == datetime(2021, 10, 31, 0, 30, tzinfo=UTC)


def test_a_date_that_reads_alike_both_ways_needs_no_option():
    assert read("03/03/2021") == datetime(2021, 3, 3, tzinfo=UTC)
