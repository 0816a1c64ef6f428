import bz2
import gzip
import io
import json
import lzma
import zipfile
from dataclasses import replace
from datetime import date, time

import openpyxl
import polars as pl
import pytest

from detection.core.errors import UserError
from detection.sources.files import limits
from detection.sources.files.input_file import InputFile
from detection.sources.keywords import read_keywords
from detection.sources.posts.post_files import Contents
from detection.sources.tables import reading
from tests.detection.sources.samples import ID, ISO, TIME, read, tweet

CSV = f"id,created_at,text,lon,lat\n{ID},{ISO},=flu,-1.55,53.8\n".encode()
POST = (ID, TIME, "=flu", -1.55, 53.8)
HEADER = ["id", "created_at", "text", "lon", "lat"]
LOCAL_TIME = TIME.replace(tzinfo=None)


def zipped(**files):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell in (cell for row in sheet for cell in row if cell.data_type == "f"):
            cell.data_type = "s"
    book.save(out := io.BytesIO())
    return out.getvalue()


def parquet(**changes):
    table = pl.DataFrame([(int(ID), *POST[1:])], HEADER, orient="row").with_columns(**changes)
    table.write_parquet(out := io.BytesIO())
    return out.getvalue()


def posts_in(file):
    posts, rejections = read(file)
    return posts.select("external_id", *HEADER[1:]).rows(), rejections


FORMS = {
    "gzip": lambda: gzip.compress(CSV),
    "bzip2": lambda: bz2.compress(CSV),
    "xz": lambda: lzma.compress(CSV),
    "a Mac's zip": lambda: zipped(**{"a.csv": CSV, "__MACOSX/._a.csv": b"\0\5", "b.png": b"\x89"}),
    "gzip in zip": lambda: zipped(**{"d/a.csv.gz": gzip.compress(CSV)}),
    "parquet": parquet,
    "parquet, naive": lambda: parquet(created_at=LOCAL_TIME),
    "parquet, zoned": lambda: parquet(created_at=pl.lit(TIME).dt.convert_time_zone("Asia/Tokyo")),
    "parquet, nested": lambda: parquet(
        lon=None, lat=None, coordinates=pl.struct(coordinates=pl.concat_list("lon", "lat"))
    ),
    "parquet in zip": lambda: zipped(**{"a.parquet": parquet()}),
    "xlsx, titled": lambda: workbook(
        notes=[["About"]],
        posts=[[], ["May"], [None, *HEADER], [], [None, ID, LOCAL_TIME, *POST[2:]]],
    ),
    "xlsx, date and time": lambda: workbook(
        a=[["id", "Date", "Time", *HEADER[2:]], [ID, date(2021, 5, 13), time(9, 30), *POST[2:]]]
    ),
    "xlsx in zip": lambda: zipped(**{"a.xlsx": workbook(a=[HEADER, [ID, ISO, *POST[2:]]])}),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_format_is_told_by_content_and_gives_the_plain_result(write, form):
    assert posts_in(write(FORMS[form](), "upload [1]")) == ([POST], [])


def test_every_sheet_with_the_header_is_read_and_names_its_bad_rows(write):
    good = [ID, ISO, *POST[2:]]
    file = write(workbook(May=[HEADER, good], June=[[], ["June"], HEADER, good, [1, "soon", "a"]]))
    posts, (rejection,) = posts_in(file)
    assert posts == [POST, POST]
    assert rejection.startswith('f, sheet June, row 5: created_at "soon"')


def test_a_folder_gives_its_posts_and_names_what_it_passed_over(write, tmp_path):
    (tmp_path / "May").mkdir()
    write(CSV, "May/a.csv")
    write(zipped(**{"a.csv": CSV}), "b.zip")
    write("type,group,alias\n", "keywords.csv")
    write(CSV, ".hidden.csv")
    shares, contents = [], Contents()
    assert len(read(InputFile(tmp_path, watcher=shares.append), contents)[0]) == 2
    (cause,) = contents.passed_over
    assert "keywords.csv: no created_at or text column" in cause
    assert (shares, shares[-1]) == (sorted(shares), 1)


def test_no_file_of_posts_in_a_folder_is_left_out_unsaid(write, tmp_path):
    for name in ("a.tab", "a.csv.1", "a.csv.2021-05-13"):
        write(CSV, name)
    write(b"\xd0\xcf\x11\xe0", "old.xls")
    contents = Contents()
    assert len(read(InputFile(tmp_path), contents)[0]) == 3
    (cause,) = contents.passed_over
    assert "old.xls: an old or password-protected Office file" in cause


def test_of_an_account_archive_only_the_tweets_are_read(write):
    scripts = {
        f"data/{name}.js": f"window.YTD.{name}.part0 = " + json.dumps([{"tweet": tweet(text=name)}])
        for name in ("tweets", "deleted_tweets", "direct_messages")
    }
    assert read(write(zipped(**scripts)))[0]["text"].to_list() == ["tweets"]
    with pytest.raises(UserError, match="not the part of an account archive"):
        read(write(scripts["data/deleted_tweets.js"]))


def test_other_tables_come_in_the_same_formats(write):
    book = workbook(a=[["Type", "Group", "Alias"], ["a", "virus", 229]])
    assert read_keywords(write(zipped(**{"k.xlsx": book})))[0].aliases == ["229"]
    with pytest.raises(UserError, match="several tables"):
        read_keywords(write(zipped(**{"k.xlsx": book, "l.xlsx": book})))


def test_the_order_of_dates_is_looked_for_in_the_whole_file(write, monkeypatch):
    monkeypatch.setattr(reading, "BATCH_CHARACTERS", 10)
    posts, _ = read(write("date,text\n03/04/2021,a\n03/05/2021,b\n03/14/2021,c\n"))
    assert posts["created_at"].dt.day().to_list() == [4, 5, 14]


def stray_cell():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(out := io.BytesIO())
    return out.getvalue()


REFUSALS = {
    "zip, cut": (lambda: zipped(**{"a.csv": CSV})[:-9], "damaged or cut short"),
    "zip, empty": (zipped, "no CSV, JSON, Parquet or XLSX file"),
    "zip in zip": (lambda: zipped(**{"a.zip": zipped(**{"a.csv": CSV})}), "a zip inside a zip"),
    "parquet, cut": (lambda: parquet()[:-20], "damaged or cut short"),
    "xlsx, broken": (lambda: zipped(**{"xl/workbook.xml": "<"}), "the workbook is damaged"),
    "xls": (lambda: b"\xd0\xcf\x11\xe0" + bytes(9), "save it as XLSX or CSV"),
    "stray cell": (stray_cell, "spans over 50,000,000 cells"),
    "gzip bomb": (lambda: gzip.compress(CSV + (b" " * 999 + b"\n") * 9_000), "over 200 times"),
    "parquet bomb": (lambda: parquet(text=pl.lit("x" * 2_000_000)), "over 200 times"),
    "zip bomb": (lambda: zipped(**{"a.csv": bytes(9_000_000)}), "over 200 times"),
    "long CSV line": (lambda: CSV + b"x" * 100_001, "line 3 has over 100,000 characters"),
    "long JSON line": (lambda: b'{"a":"' + b"x" * 100_001, "line 1 has over 100,000"),
    "long item": (lambda: b'[\n{"a":"' + b"x" * 300_000 + b'"}]', "line 2 has over 100,000"),
    "deep arrays": (lambda: b"[" * 50_000, "nested too deeply"),
    "deep objects": (lambda: b"[" + b'{"a":' * 15_000, "nested too deeply"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_damaged_or_outsize_file_is_refused_under_the_name_its_user_knows(
    write, monkeypatch, case
):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 100_000)
    monkeypatch.setattr(limits, "UNPACKED_ALLOWANCE_BYTES", 1_000_000)
    make, cause = REFUSALS[case]
    with pytest.raises(UserError, match=f"^mine.*: .*{cause}"):
        read(replace(write(make()), shown_as="mine"))


def test_text_may_reach_its_limit_but_not_pass_it(write):
    rows = "".join(f"{ISO},{'é' * size}\n" for size in (100_000, 100_001))
    posts, rejections = read(write(f"created_at,text\n{rows}"))
    assert (len(posts), rejections) == (1, ["f, row 3: text has over 100,000 characters"])
