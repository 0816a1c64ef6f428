"""Tables as tools write them. The rows are model-written."""

import json
import shlex
from datetime import UTC, datetime

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from detection.core.errors import UserError
from detection.sources.files.input_file import InputFile
from detection.sources.guessing import likely_columns
from detection.sources.posts.post_files import Contents
from tests.detection.sources.samples import ID, ISO, TIME, V2_PLACE, json_lines, read, x_post

UNIX = 1_620_898_200


def only_post(file):
    posts, rejections = read(file)
    assert (len(posts), rejections) == (1, [])
    return posts.row(0, named=True)


def holds(post, **expected):
    assert {name: post[name] for name in expected} == expected


TOOLS = {
    "snscrape through pandas": (
        "date,content,user,coordinates,place\n"
        f"""{ISO},flu,"{{'id': 7, 'at': datetime.date(2011, 1, 2), 'location': 'Hull'}}","""
        """"Coordinates(longitude=-6, latitude=5)","Place(fullName='Wales', type='admin')"\n""",
        {"author": "7", "profile_location": "Hull", "place": "Wales", "lon": None},
    ),
    "twint": (
        "created_at,date,time,timezone,tweet,place,retweet\n2021-05-13 17:30:00 CST,2021-05-13,"
        """17:30:00,800,flu,"{'type': 'Point', 'coordinates': [31.2, 121.5]}",True""",
        {"lon": 121.5, "lat": 31.2, "place": None, "is_retweet": True},
    ),
    "rtweet": (
        "user_id,status_id,created_at,text,geo_coords,bbox_coords\n"
        f"x7654321,x{ID},2021-05-13 09:30:00,flu,NA NA,-2 -1 -1 -2 53 53 54 54",
        {"external_id": ID, "author": "7654321", "lon": -1.5, "lat": 53.5},
    ),
    "TAGS": (
        f'id_str,from_user,text,created_at,geo_coordinates\n5,ann,flu,{ISO},"loc: 51.5,-0.1"',
        {"author": "ann", "lon": -0.1, "lat": 51.5},
    ),
    "Reddit": (
        f"author,created,created_utc,title,selftext\n[deleted],1620927000,{UNIX},flu,[removed]",
        {"author": None},
    ),
    "Reddit's listing": (
        json_lines(
            {"data": {"children": [{"kind": "t1", "data": {"created_utc": UNIX, "body": "flu"}}]}}
        ),
        {},
    ),
    "Telegram": (
        json.dumps(
            {
                "messages": [
                    {
                        "date": "2021-05-13T12:30:00",
                        "date_unixtime": str(UNIX),
                        "from_id": "user3",
                        "text": ["f", {"type": "bold", "text": "lu"}],
                    }
                ]
            },
            indent=1,
        ),
        {"author": "user3"},
    ),
    "Zeeschuimer": (
        json_lines(
            {
                "item_id": "9",
                "source_platform": "tiktok.com",
                "data": {"createTime": UNIX, "desc": "flu", "author": {"id": "4"}},
            }
        ),
        {"external_id": "9", "author": "4"},
    ),
    "CrowdTangle": (
        "Facebook Id,Page Created,Post Created,Message,Link Text\n"
        "8,2009-01-01 00:00:00,2021-05-13 05:30:00 EDT,,flu",
        {"author": "8"},
    ),
    "Meltwater": (
        "Date\tHeadline\tHit Sentence\tInfluencer\n13-May-2021 09:30AM\t\tflu\t@ann",
        {"author": "@ann"},
    ),
    "Weibo": ("用户昵称,微博正文,发布时间\n安,flu,2021年5月13日 09:30", {"author": "安"}),
    "academictwitteR": (json.dumps([x_post(text="flu", geo={}, referenced_tweets={})]), {}),
    "a corner of the box": (
        f'date,text,lon,lat,bbox\n{ISO},flu,-2,53,"[-2, 53, -1, 54]"',
        {"lon": -1.5, "placed_by": "tag"},
    ),
    "an empty column before a full one": (
        f"date,text,place,place.full_name\n{ISO},flu,,Hull",
        {"place": "Hull"},
    ),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_a_tools_table_needs_no_option(write, tool):
    content, expected = TOOLS[tool]
    holds(only_post(write(content)), created_at=TIME, text="flu", **expected)


@pytest.mark.parametrize("name", ["", "data_5.json"])
def test_profiles_and_places_are_taken_from_the_file_beside(tmp_path, name):
    (tmp_path / "data_5.json").write_text(json.dumps([x_post()]))
    includes = {"users": [{"id": "77", "location": "Otley"}], "places": [V2_PLACE]}
    (tmp_path / "users_5.json").write_text(json.dumps(includes))
    holds(only_post(InputFile(tmp_path / name)), profile_location="Otley", place="Leeds, England")


def test_the_newer_names_of_x_give_the_whole_text_of_the_last_edit(write):
    history = {"edit_history_post_ids": ["1", "2"], "note_post": {"text": "all of it"}}
    file = write(json_lines(x_post(id="1", **history), x_post(id="2", **history)))
    holds(only_post(file), external_id="2", text="all of it")


@pytest.mark.parametrize(
    ("time", "zone"),
    [
        ("15:00", "+0530"),
        ("15:00", "5.5"),
        ("15:00", "UTC+05:30"),
        ("15:00 India Standard Time", "530"),
        ("04:30", "-500"),
        ("10:30", "Europe/London"),
        ("10:30 BST", "+0000"),
        ("09:30Z", "+0530"),
        ("09:30", ""),
    ],
)
def test_a_column_of_zones_settles_times_that_have_no_offset(write, time, zone):
    holds(only_post(write(f"date,timezone,text\n2021-05-13 {time},{zone},a")), created_at=TIME)


@pytest.mark.parametrize("time", ["0930", "930", "930.0", "093000", "0.3958333", str(UNIX)])
@pytest.mark.parametrize("date", ["2021-05-13", "44329"])
def test_a_time_in_bare_figures_is_not_midnight(write, date, time):
    holds(only_post(write(f"date,time,text\n{date},{time},a")), created_at=TIME)


@pytest.mark.parametrize(
    ("cells", "reason"), [("noon,", '"noon" is not a time of day'), ("0930,Mars", "not a zone")]
)
def test_a_time_or_zone_that_cannot_be_read_rejects_its_row(write, cells, reason):
    posts, (rejection,) = read(write(f"date,time,timezone,text\n2021-05-13,{cells},a"))
    assert posts.is_empty()
    assert reason in rejection


@pytest.mark.parametrize(
    ("written", "text"),
    [
        ("R&amp;R &amp;lt;", "R&R &lt;"),
        ("it&#39;s &quot;flu&quot; &amp;lt; &notes;", 'it\'s "flu" &lt; &notes;'),
        ("caf<U+00E9> <U+0001F912> <U+D83E><U+DD12>", "café 🤒 🤒"),
        ("ill <f0><9f><a4><92> <ed><a0><be><ed><b4><92>", "ill 🤒 🤒"),
        ("b'day to you, it's Ann's", "b'day to you, it's Ann's"),
    ],
)
def test_escapes_are_undone_once(write, written, text):
    holds(only_post(write(json_lines({"date": ISO, "text": written}))), text=text)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(st.text("a'\"\\\n é🤒ص", max_size=10).map("<{}>".format))
def test_any_text_printed_as_bytes_comes_back(write, text):
    holds(only_post(write(json_lines({"date": ISO, "text": repr(text.encode())}))), text=text)


def test_a_title_goes_above_its_text(write):
    posts, _ = read(write(f"date,title,body\n{ISO},Flu?,In bed\n{ISO},Fever,\n{ISO},Ill,Ill now"))
    assert posts["text"].to_list() == ["Flu?\nIn bed", "Fever", "Ill now"]


def test_damaged_bytes_cost_at_most_their_row(write):
    rows = ["صداع".encode(), "ill 🤒".encode()[:-1], b"caf\xe9"]
    posts, rejections = read(write(b"date,text\n" + b"".join(b"2021-05-13,%s\n" % r for r in rows)))
    assert posts["text"].to_list() == ["صداع", "ill \ufffd"]
    assert rejections == ["f, row 4: it has bytes that are not UTF-8, unlike the rest of the file"]


def test_columns_can_be_nested_joined_or_left_out(write):
    record = {"at": {"utc": ISO}, "a": "Flu", "b": "in bed", "text": "no", "user": "ann"}
    columns = {"created_at": ["at.utc"], "text": ["a", "b"], "author": []}
    post = only_post(write(json_lines(record), columns=columns))
    holds(post, created_at=TIME, text="Flu\nin bed", author=None)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [({"txet": ["text"]}, 'no field "txet"'), ({"author": ["text.who"]}, 'no column "text.who"')],
)
def test_a_mistyped_choice_is_refused(write, columns, cause):
    with pytest.raises(UserError, match=cause):
        read(write(f"date,text\n{ISO},flu", columns=columns))


@pytest.mark.parametrize(
    "content",
    [
        "Survey\n\nScraped on;Sent (UTC);Kind;It's about\n"
        "2021-06-01 10:00;13/05/2021 09:30;note;off sick | with flu\n"
        "2021-06-01 10:01;14/05/2021 09:30;note;all better now",
        "Tag,Uhrzeit,Beitrag\n13.05.2021,09:30,off sick | with flu\n14.05.2021,09:30,better now",
        f"1|{ISO}|off sick | with flu\n2|{ISO}|all better now",
        f"1467810369,{ISO},off sick | with flu\n1467810672,{ISO},all better now",
        f",0,1\n0,{ISO},off sick | with flu\n1,{ISO},all better now",
        f",,When,What\n1,a,{ISO},off sick | with flu\n2,b,{ISO},all better now",
        json_lines({"items": [{"m": {"t": UNIX, "w": w}} for w in ("off sick | with flu", "ok")]}),
    ],
    ids=[
        "a title and two times",
        "a separate time",
        "no header",
        "ids like times",
        "pandas",
        "unnamed columns",
        "nested",
    ],
)
def test_a_refusal_prints_options_that_read_the_file(write, content):
    with pytest.raises(UserError) as refusal:
        read(write(content))
    words = shlex.split(str(refusal.value).partition("suggest")[2])
    columns = {name: [own] for name, own in (word.split("=") for word in words[1::2])}
    posts, rejections = read(write(content, columns=columns))
    assert (len(posts), rejections) == (2, [])
    assert posts.row(0)[:2] == (datetime(2021, 5, 13, 9, 30, tzinfo=UTC), "off sick | with flu")


def test_ignored_columns_that_look_useful_are_named(write):
    header = "date,text,GPS_N,Home town,UTC offset,Sender,was_retweet,retweet_count,likes"
    read(write(f"{header}\n{ISO},flu"), contents := Contents())
    assert likely_columns.overlooked(contents.files[0].findings) == {
        "GPS_N": "a location",
        "Home town": "a location",
        "UTC offset": "a time zone",
        "Sender": "an author",
        "was_retweet": "a retweet mark",
    }
