import csv
import io
import json

import openpyxl
import polars as pl
import pytest

from detection.models import Event
from eventsite.events import exports, spreadsheets
from eventsite.events.spreadsheets import write_csv, write_xlsx
from tests.study import background, posts_on

FORMULAS = ["=1+1", "+1", "-1", "@SUM(A1)", "{=1+1}"]


def written(writer, *args):
    out = io.BytesIO()
    writer(*args, out)
    return out.getvalue()


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode())))


def test_a_csv_holds_no_formula_and_numbers_keep_their_sign():
    table = pl.DataFrame({"text": FORMULAS, "lon": -1.5})
    cells = rows(written(write_csv, table))
    assert [row["text"] for row in cells] == ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "{=1+1}"]
    assert cells[0]["lon"] == "-1.5"


def test_a_workbook_holds_no_formula():
    sheet = openpyxl.load_workbook(
        io.BytesIO(written(write_xlsx, pl.DataFrame({"a": FORMULAS})))
    ).active
    assert [(cell.value, cell.data_type) for cell in sheet["A"][1:]] == [(f, "s") for f in FORMULAS]


def test_every_format_has_the_same_events(event):
    data = {
        f: written(exports.write_events, Event.objects.alarms(), f) for f in exports.EVENT_WRITERS
    }
    titles = [record["title"] for record in json.loads(data["json"])]
    features = json.loads(data["geojson"])["features"]
    header, *cells = openpyxl.load_workbook(io.BytesIO(data["xlsx"])).active.values
    assert len(titles) == 2
    assert [feature["properties"]["title"] for feature in features] == titles
    assert [row["title"] for row in rows(data["csv"])] == titles
    assert [row[header.index("title")] for row in cells] == titles
    shapes = {f["properties"]["area"]["name"]: f["geometry"] for f in features}
    assert shapes["Leeds"]["type"] == "Point"


@pytest.mark.parametrize("file_format", exports.EVENT_WRITERS)
def test_no_events_is_still_a_file(db, file_format):
    assert written(exports.write_events, Event.objects.events(), file_format)


def test_exported_posts_import_again_as_the_same_posts(study):
    study.analyse(background(range(15)) + posts_on(20, 1, "@ann hello", id="", where={}))
    study.add(posts_on(20, 1, id="-5"))
    data = written(exports.write_posts)
    leeds = next(row for row in rows(data) if row["area"] == "Leeds")
    assert (leeds["created_at"], leeds["lon"], leeds["lat"]) == (
        "2021-03-01T12:00:00Z",
        "-1.55",
        "53.8",
    )
    report = study.add_file(study.file(data.decode()))
    assert (report.stored, report.repeated) == (0, 77)


def test_exported_keywords_import_again_unchanged(study):
    shipped = written(exports.write_keywords).decode()
    assert study.watch(shipped).changed == 158
    assert written(exports.write_keywords).decode() == shipped
    assert "fever,'-hay fever" in shipped


def test_a_text_too_long_for_a_cell_is_cut_and_the_row_kept():
    out = io.BytesIO()
    spreadsheets.write_xlsx(pl.DataFrame({"text": ["a" * 40_000], "kept": [True]}), out)
    _, (text, kept) = openpyxl.load_workbook(out).active.values
    assert (text, kept) == ("a" * 32_766 + "…", True)
