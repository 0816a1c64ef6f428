import csv
import gzip
import io
import json
import sys

import pytest
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models import Post
from eventsite.events import exports
from tests.detection.sources.samples import ISO, jetstream, json_lines, tweet, x_page, x_post

KEPT = {"text": "kept", "createdAt": ISO}
ROUNDED_AND_SWAPPED = (
    "tweet_id,created_at,place_name,lat,long,text,user_id\n"
    "1.36e+18,2021-02-24 22:40:21,Leeds,-1.55,53.8,flood,1\n"
    "1.36e+18,2021-02-24 22:40:21,Leeds,-1.55,53.8,flood,2\n"
    "1360000000000000000,2021-02-24 22:40:21,Leeds,-1.55,53.8,flood,3\n"
    "1360000000000000000,2021-02-24 22:40:21,Leeds,-1.55,53.8,flood,4\n"
    "5,soon,Leeds,-1.55,53.8,=1+1,5\n"
)


@pytest.fixture
def run(study, capsys):
    def run(*arguments):
        call_command("import_posts", *map(str, arguments))
        return "".join(capsys.readouterr())

    study.watch()
    return run


def test_rounded_ids_merge_no_posts_and_swapped_ones_land_at_home(run, write):
    file = write(ROUNDED_AND_SWAPPED)
    assert "4 posts stored, 0 already known, 1 rejected" in run(file.path)
    assert set(Post.objects.values_list("lon", "lat")) == {(-1.55, 53.8)}
    said = run(file.path)
    assert "0 posts stored, 4 already known" in said
    assert "the axes were swapped" in said
    with pytest.raises(UserError, match=r"already imported .* and swapped axes"):
        run(file.path, "--axes", "as-named")


def test_rejected_rows_go_to_a_private_file_that_can_be_mended_and_imported(run, write, tmp_path):
    out = tmp_path / "bad.csv"
    lines = ["soon,=1+1,-1.55,53.8"] * 11 + [f"{ISO},a,,", f"{ISO},b,c,d,e"]
    said = run(write("\n".join(["created_at,text,lon,lat", *lines])).path, "--rejected", out)
    assert (said.count("is not a date"), str(out) in said) == (10, True)
    rows = list(csv.DictReader(io.StringIO(out.read_text())))
    assert [row["row"] for row in rows] == [*map(str, range(2, 13)), "14"]
    assert (rows[0]["text"], rows[-1]["unread"]) == ("'=1+1", lines[-1])
    assert rows[-1]["reason"].startswith("5 cells where the header has 4")
    assert out.stat().st_mode & 0o777 == 0o600
    run(write(out.read_text().replace(",soon,", f",{ISO},"), "mended.csv").path)
    assert Post.objects.get(text="=1+1").lon == -1.55
    with pytest.raises(UserError, match=r"bad\.csv exists"):
        run(out, "--rejected", out)


def test_a_dry_run_shows_the_reading_and_needs_no_database(write, capsys):
    file = write("Export\n" + ROUNDED_AND_SWAPPED.replace(",", ";"))
    call_command("import_posts", "--dry-run", str(file.path))
    shown, said = capsys.readouterr()
    for fact in (
        "CSV with semicolons, with the header in row 2",
        "tweet_id as id",
        "Posts: 4, from 2021-02-24 22:40 to 2021-02-24 22:40 (UTC). Rejected rows: 1",
        "Leeds, lon -1.55, lat 53.80 | flood",
    ):
        assert fact in shown
    assert 'row 7: created_at "soon"' in said


def test_a_post_is_the_same_from_standard_input_and_another_format(run, write, monkeypatch):
    packed = gzip.compress(json_lines(tweet()).encode())
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(packed)))
    assert "standard input: 1 posts stored" in run("-")
    assert "0 posts stored, 1 already known" in run(write(json.dumps(x_page(x_post()))).path)


def test_a_folder_with_a_damaged_file_stores_nothing(run, write, tmp_path):
    (tmp_path / "in").mkdir()
    write(json_lines(tweet()), "in/a.jsonl")
    write(gzip.compress(json_lines(jetstream()).encode())[:-9], "in/b.jsonl.gz")
    with pytest.raises(UserError, match=r"in/b\.jsonl\.gz: .*cut short"):
        run(tmp_path / "in")
    assert not Post.objects.exists()


def test_an_export_imports_as_the_same_posts(run, write):
    point = {"coordinates": [-1.5, 53.75]}
    records = tweet(text="@a &amp;amp; b"), tweet(id_str="2", coordinates=point), jetstream()
    run(write(json_lines(*records)).path)
    exports.write_posts(first := io.BytesIO())
    Post.objects.all().delete()
    run(write(first.getvalue()).path)
    exports.write_posts(second := io.BytesIO())
    assert second.getvalue() == first.getvalue()
    assert Post.objects.filter(text="@a &amp; b").exists()


@pytest.mark.parametrize("order", [1, -1], ids=["post first", "delete first"])
def test_a_delete_holds_across_files(run, write, order):
    posts = write(json_lines(jetstream(), jetstream(rkey="other", record=KEPT)), "a.jsonl")
    deletes = write(json_lines(jetstream(operation="delete", record=None)), "b.jsonl")
    run(*[posts.path, deletes.path][::order])
    assert [post.text for post in Post.objects.all()] == ["kept"]


def test_a_dry_run_names_the_zone_of_its_times(write, capsys, settings):
    settings.TIME_ZONE = "Asia/Riyadh"
    call_command("import_posts", "--dry-run", str(write(json_lines(tweet())).path))
    assert "2021-05-13 12:30 (Asia/Riyadh)" in capsys.readouterr().out
