from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from detection.models import Post
from eventsite.imports.form_words import on_page
from eventsite.jobs import runner
from eventsite.models import Job, JobChunk

TABLE = "Wann,Notiz,Wer\n03/04/2021 09:30,Fieber <b>überall</b>,ann\n"


@pytest.fixture
def upload(admin_client):
    def upload(content, path="/settings/posts/", name="t.csv"):
        sent = admin_client.post(path, {"upload": SimpleUploadedFile(name, content)})
        return admin_client.get(sent["Location"])

    return upload


def send(client, page, **fields):
    header = page.context["table"].key if page.context["table"] else ""
    return client.post(page.request["PATH_INFO"], {"header": header} | fields)


def test_choices_are_asked_for_by_field_and_remembered(admin_client, upload):
    page = upload(TABLE.encode("cp1252"))
    assert "with the field “Encoding”" in page.text
    page = send(admin_client, page, encoding="cp1252")
    assert [menu["field"] for menu in page.context["menus"]] == ["created_at", "text", ""]
    assert "say which with the field “Order of dates”" in page.text
    choices = {"encoding": "cp1252", "column0": "created_at", "column1": "text"}
    assert send(admin_client, page, **choices, store="").status_code == 200
    runner.run_jobs()
    assert not Post.objects.exists()

    for order in ("mdy", "dmy"):  # A second person is too late to change it.
        send(admin_client, page, **choices, column2="author", date_order=order, store="")
    runner.run_jobs()
    post = Post.objects.get()
    assert (post.created_at.month, post.text) == (3, "Fieber <b>überall</b>")
    assert not JobChunk.objects.exists()

    again = upload(TABLE.replace("03/04", "05/06").encode("cp1252"))
    (row,) = again.context["rows"]
    assert (row["created_at"].month, row["author"]) == (5, "ann")
    assert "Fieber &lt;b&gt;überall" in again.text


def test_a_discarded_or_abandoned_preview_leaves_no_file(admin_client, upload):
    send(admin_client, upload(TABLE.encode()), discard="")
    assert not JobChunk.objects.exists()
    page = upload(TABLE.encode())
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=61))
    runner.run_jobs()
    assert not JobChunk.objects.exists()
    assert send(admin_client, page, store="")["Location"] == "/settings/posts/"


def test_news_says_why_rows_are_rejected(admin_client, upload):
    bad = b"date,title,url\n2021-05-13,Flood,nowhere\n"
    assert "is not an http(s) address" in upload(bad, "/settings/posts/news/").text
    page = upload(bad + b"2021-05-13,Fire,https://example.org/a\n", "/settings/posts/news/")
    started = admin_client.post(page.request["PATH_INFO"], {"store": ""})
    runner.run_jobs()
    assert "row 2: url" in admin_client.get(started["Location"]).text


def test_options_become_the_forms_fields():
    assert on_page("choose with --layer from a, b") == "choose with the field “Layer” from a, b"
    assert on_page("with --crs EPSG:4326") == "with the field “Projection” (EPSG:4326)"
    assert on_page("with --axes swapped or --axes as-named").count("field") == 1
