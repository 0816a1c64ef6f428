"""What a page says of a bad upload names that page's own fields, and never a command's options."""

import ast
import json
import re
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from eventsite.imports.form_words import on_page
from eventsite.jobs import runner

ROOT = Path(__file__).parents[3]
OPTION = re.compile(r"(?<![\w-])--[a-z]{3}")
SQUARE = {"type": "Polygon", "coordinates": [[[4e5, 4e5], [5e5, 4e5], [5e5, 5e5], [4e5, 4e5]]]}
IN_METRES = json.dumps({"type": "Feature", "properties": {}, "geometry": SQUARE}).encode()


def uploaded(client, path, name, content):
    """Return the page on which the upload ends."""
    field = "file" if path == "/settings/region/" else "upload"
    address = client.post(path, {field: SimpleUploadedFile(name, content)})["Location"]
    if address.endswith("/preview/"):
        address = client.post(address, {"store": ""})["Location"]
    runner.run_jobs()
    return client.get(address)


def test_every_option_that_a_reader_can_name_has_a_field():
    folders = ("detection/core", "detection/sources", "detection/pipelines", "summaries")
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.py")]
    messages = [
        node.value
        for path in paths
        if "http" not in path.parts
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Constant) and OPTION.search(str(node.value))
    ]
    assert len(messages) > 10
    assert [message for message in messages if OPTION.search(on_page(message))] == []
    assert on_page("repeat it with --source files") == "repeat it with the field “Source” (files)"


@pytest.mark.parametrize(
    ("path", "name", "content", "field"),
    [
        ("areas/upload", "a.geojson", IN_METRES, "Projection"),
        ("keywords/upload", "k.csv", b"type,group,alias\nx,fi\xe8vre,fi\xe8vre\n", "Encoding"),
        ("counts", "c.csv", b"day,count\n03/04/2021,1\n04/05/2021,2\n", "Order of dates"),
        ("counts", "c.csv", b"day,fi\xe8vre\n2021-04-03,1\n", "Encoding"),
        ("region", "p.csv", b"name,lon,lat\nCaf\xe9,1,2\n", "Encoding"),
    ],
    ids=["areas", "keywords", "dates of counts", "counts", "own places"],
)
def test_a_refusal_names_a_field_of_its_form(admin_client, path, name, content, field):
    path = f"/settings/{path}/"
    page = uploaded(admin_client, path, name, content).text
    assert (f"the field “{field}”" in page, OPTION.search(page)) == (True, None)
    assert re.search(f"<label[^>]*>{field}", admin_client.get(path).text)


def test_every_rejected_article_has_its_reason(admin_client):
    header, good = "published_at,title,url\n", "2021-04-03,Floods,https://example.org/\n"
    bad = "".join(f"2021-04-03,Story {n},nowhere\n" for n in range(30))
    path = "/settings/posts/news/"
    upload = {"upload": SimpleUploadedFile("news.csv", (header + bad).encode())}
    preview = admin_client.post(path, upload)["Location"]
    assert "is not an http(s) address" in admin_client.get(preview).text

    job = uploaded(admin_client, path, "news.csv", (header + good + bad).encode()).context["job"]
    reasons = admin_client.get(f"/settings/jobs/{job.id}/rejected.csv").getvalue().decode()
    assert reasons.count("is not an http(s) address") == 30
    assert "news.csv, row 32: url" in reasons
