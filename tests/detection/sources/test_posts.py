import csv
import gzip
import io
from datetime import UTC, datetime

import polars as pl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from detection.core.errors import UserError
from detection.sources.files.input_file import InputFile
from detection.sources.posts.batch import read_posts
from detection.sources.tables import bad_rows, reading

NOW = datetime(2022, 1, 1, tzinfo=UTC)
CLEAN = (
    "id,created_at,text,lon,lat\n"
    '1392771234567890123,2021-05-13T09:30:00Z,"Café, again",-4.25,55.86\n'
    "2,2021-05-14T10:00:00Z,No place,,\n"
)
POSTS = [
    ("1392771234567890123", datetime(2021, 5, 13, 9, 30, tzinfo=UTC), "Café, again", -4.25, 55.86),
    ("2", datetime(2021, 5, 14, 10, tzinfo=UTC), "No place", None, None),
]
JSON_LINES = (
    '{"id": 1392771234567890123, "created_at": "2021-05-13T09:30:00Z", "text": "Caf\\u00e9, again",'
    ' "lon": -4.25, "lat": "55.86", "extra": {"a": [1]}}\n\n'
    '{"Text": "No place", "id": "2", "created_at": 1620986400, "lon": NaN, "lat": null}'
)


def read(file):
    rows = pl.concat(read_posts(file, now=NOW))
    good = bad_rows.good_rows(rows).select("external_id", "created_at", "text", "lon", "lat")
    return good.rows(), list(bad_rows.rejections("f", rows))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.csv", CLEAN),
        ("packed.CSV.GZ", gzip.compress(CLEAN.encode(), mtime=0)),
        ("windows.csv", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("old_mac.csv", CLEAN.replace("\n", "\r")),
        ("titled.csv", "Posts, May 2021\n\n" + CLEAN.replace("\n2,", "\n,,,,\n\n2,")),
        ("short_row.csv", CLEAN.replace("place,,", "place")),
        ("r.csv", CLEAN.replace("place,,", "place,NA,NA")),
        ("null_island.csv", CLEAN.replace("place,,", "place,0,0")),
        ("id_as_text.csv", CLEAN.replace("\n2,", "\n'2,")),
        ("id_as_formula.csv", CLEAN.replace("\n2,", '\n"=""2""",')),
        ("nul.csv", CLEAN.replace("No place", "No\0 place")),
        (
            "german.csv",
            "ID; Date ;Tweet;Longitude;Latitude\n"
            "1392771234567890123;13.05.2021 09:30;Café, again;-4,25;55,86\n"
            "2;14.05.2021 10:00;No place;;\n",
        ),
        (
            "split_time.csv",
            CLEAN.replace("created_at", "date,time").replace("T", ",").replace("Z", ""),
        ),
        ("posts.jsonl", JSON_LINES),
        ("posts.ndjson.gz", gzip.compress(JSON_LINES.encode(), mtime=0)),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_file_as_people_save_it_gives_the_clean_result(write, name, content):
    assert read(write(content, name)) == (POSTS, [])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_refused_until_it_is_named(write, encoding):
    with pytest.raises(UserError, match=r"not utf-8 text.*--encoding"):
        read(write(CLEAN.encode(encoding)))
    assert read(write(CLEAN.encode(encoding), encoding=encoding)) == (POSTS, [])


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("9,soon,hi,,", 'created_at "soon" is not a date'),
        ("9,13-05-21,hi,,", 'created_at "13-05-21" could have the year first'),
        ("9,,hi,,", "no created_at"),
        ("9,2021-02-30,hi,,", 'created_at "2021-02-30" is not a date'),
        ("9,1970-01-01,hi,,", "created_at is before 1990"),
        ("9,2031-05-13,hi,,", "created_at is in the future"),
        ("9,2021-05-13, ,,", "no text"),
        ("9,2021-05-13,hi,west,5", 'lon "west" is not a number'),
        ("9,2021-05-13,hi,5,91", 'lat "91" is not a number from -90 to 90'),
        ("9,2021-05-13,hi,5,", "only one of lon and lat"),
        ("9,2021-05-13,hi, there,5,5", "6 cells where the header has 5"),
        ('9,2021-05-13,"never closed,,', "a quote is not closed"),
        ("9,2021-05-13," + "x" * 200_000, "a quote is not closed, or a cell has over 131,072"),
        ("9,\x1b[2J,hi,,", 'created_at " [2J" is not a date'),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_row_is_reported_and_costs_no_other(write, row, reason):
    posts, (rejection,) = read(write(CLEAN.replace("\n", f"\n{row}\n", 1)))
    assert posts == POSTS
    assert rejection.startswith(f"f, row 2: {reason}")


def test_a_row_after_a_multi_line_post_has_its_line_too(write):
    _, rejections = read(write('created_at,text\n2021-05-13,"a\nb"\n,c\n'))
    assert rejections == ["f, row 3 (line 4): no created_at"]


def test_bad_json_lines_are_reported(write):
    lines = '{"cut": \n5\n{"created_at": "2021-05-13", "text": ["a"]}\n'
    posts, rejections = read(write(lines + JSON_LINES, "p.jsonl"))
    assert posts == POSTS
    assert [line[:28] for line in rejections] == [
        "f, row 1: not a sound JSON r",
        "f, row 2: not a JSON object",
        "f, row 3: text is a list or ",
    ]


def test_half_an_emoji_costs_only_itself(write):
    posts, _ = read(write('{"created_at": "2021-05-13", "text": "cut \\ud83d"}', "p.jsonl"))
    assert posts[0][2] == "cut ?"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("p.csv", "", "the file is empty"),
        ("p.jsonl", "", "the file is empty"),
        ("p.csv", "when,text\n1,2\n", "no created_at column. Row 1 has 'when, text'"),
        ("p.csv", "created_at,text,Text\n", "two columns for text"),
        ("p.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)[:-12], "damaged or cut short"),
        ("p.csv", "created_at,text\n03/04/2021,a\n", "--date-order dmy"),
        ("p.csv", "created_at,text\n13/04/2021,a\n04/13/2021,b\n", "--date-order dmy"),
    ],
)
def test_an_unreadable_file_says_why(write, name, content, cause):
    with pytest.raises(UserError, match=f"{name}: .*{cause}"):
        read(write(content, name))


def test_a_missing_file_says_so(tmp_path):
    with pytest.raises(UserError, match=r"gone\.csv: No such file"):
        read(InputFile(tmp_path / "gone.csv"))


def test_retweets_are_marked(write):
    file = write(
        "created_at,text,is_retweet\n"
        "2021-05-13,RT @a: flu,\n2021-05-13,flu,TRUE\n2021-05-13,RT if you have flu,\n"
    )
    assert pl.concat(read_posts(file, now=NOW))["is_retweet"].to_list() == [True, True, False]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=20)
@given(
    st.lists(st.text('ab,;"\n\r é', max_size=12).map("<{}>".format), max_size=8), st.integers(1, 60)
)
def test_any_text_survives_any_batch_size(write, monkeypatch, texts, batch_characters):
    monkeypatch.setattr(reading, "BATCH_CHARACTERS", batch_characters)
    content = io.StringIO()
    csv.writer(content).writerows([("created_at", "text"), *(("2021-05-13", t) for t in texts)])
    posts, rejections = read(write(content.getvalue()))
    assert ([post[2] for post in posts], rejections) == (texts, [])


def test_a_placeholder_for_a_retweeted_id_marks_no_retweet(write):
    rows = "".join(f"2021-05-13,flu,{cell}\n" for cell in ("0", "0.0", "-1", "False", "", "77"))
    posts = pl.concat(read_posts(write("date,text,retweet_id\n" + rows), now=NOW))
    assert posts["is_retweet"].to_list() == [*[False] * 5, True]


@pytest.mark.parametrize("time", ["22:00", "22.00", "22.00.00", "22h00", "10 PM", "١٠:٠٠ م"])
def test_a_separate_time_is_never_dropped(write, time):
    (post,), _ = read(write(f"date,time,text\n2021-05-13,{time},flu\n"))
    assert post[1] == datetime(2021, 5, 13, 22, tzinfo=UTC)


@pytest.mark.parametrize(
    "cell",
    [
        "[-.55, 51.5]",
        "51.5° N, 0.55° W",
        "0.55W 51.5N",
        "{'latitude': 51.5, 'longitude': -0.55}",
        "Coordinates(longitude=-0.55, latitude=51.5)",
    ],
)
def test_a_pair_in_one_cell_keeps_its_signs_and_order(write, cell):
    (post,), _ = read(write(f'date,text,coordinates\n2021-05-13,flu,"{cell}"\n', axes="as-named"))
    assert post[3:] == (-0.55, 51.5)


@pytest.mark.parametrize("cell", ["N51.5 W0.55", "51°30'N 0°33'W", "51.5"])
def test_any_other_pair_is_rejected_without_being_quoted(write, cell):
    rejection = "f, row 2: coordinates is not a longitude and a latitude"
    assert read(write(f"date,text,coordinates\n2021-05-13,flu,{cell}\n")) == ([], [rejection])


def test_a_point_inside_an_object_is_read(write):
    point = '"coordinates": {"longitude": -4.25, "latitude": 55.86}'
    (post,), _ = read(write(f'{{"date": "2021-05-13", "content": "flu", {point}}}', "p.jsonl"))
    assert post[3:] == (-4.25, 55.86)


def test_stray_quotes_between_tabs_do_not_join_rows(write):
    texts = ['"so it begins', "in between", 'a gap of 6"', '"truly\non two lines"']
    rows = "".join(f"{n}\t2021-05-13T09:30:00Z\t{text}\n" for n, text in enumerate(texts))
    posts, rejections = read(write("id\tcreated_at\ttext\n" + rows, "posts.tsv"))
    assert [post[2] for post in posts] == ["in between", 'a gap of 6"', "truly\non two lines"]
    assert rejections == ["f, row 2: a quote is not closed, or is not doubled inside quoted text"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(
        st.sampled_from(['5" of snow', '"a, b"', '"a\r\nb"', '"say ""hi"""', "a"]), max_size=6
    ),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", ",", ', ,""']),
)
def test_bare_quotes_line_ends_and_spare_commas_read_as_pythons_csv_does(write, cells, end, spare):
    content = f"created_at,text{end}" + end.join(f"2021-05-13,{cell}{spare}" for cell in cells)
    posts, rejections = read(write(content))
    expected = [row[1] for row in csv.reader(io.StringIO(content, newline=""))][1:]
    assert ([post[2] for post in posts], rejections) == (expected, [])


def test_a_table_of_many_columns(write):
    names = ",".join(f"c{number}" for number in range(3_000))
    posts, _ = read(write(f"{names},created_at,text\n{names},2021-05-13,flu\n"))
    assert [post[2] for post in posts] == ["flu"]


def test_quotes_that_chain_every_row_to_the_next_cost_only_those_rows(write):
    posts, rejections = read(write("created_at,text\n" + 'x","y\n' * 20_000 + "2021-05-13,flu\n"))
    assert ([post[2] for post in posts], len(rejections)) == (["flu"], 20_000)
