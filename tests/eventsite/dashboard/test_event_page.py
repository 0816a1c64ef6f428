import csv
import io
import json
import re

import openpyxl
import pytest

from detection.models import Match
from detection.pipelines.events.posts import PostSet
from eventsite.dashboard import forms
from tests.study import background, burst, day, news_on, posts_on


def test_it_has_counts_terms_posts_and_news(admin_client, event):
    response = admin_client.get(f"/events/{event.id}/")
    bars = response.context["chart"].bars
    assert [bar.count for bar in bars] == [2] * 5 + [None] * 2 + [2] * 13 + [42, 2, 2, 2]
    assert [bar.day for bar in bars if bar.in_alarm] == [event.start]
    for page in (response, admin_client.get(f"/events/{event.id}/brief/")):
        for words in ("42 posts from 42 people", "canal bank", "gave way", "Canal bank collapses"):
            assert words in page.text
        assert "53.8," not in page.text


def test_a_search_counts_only_as_far_as_the_reader_pages(admin_client, event, monkeypatch):
    monkeypatch.setattr(forms, "COUNTED_AT_A_TIME", 20)

    def found(number):
        response = admin_client.get(f"/events/{event.id}/posts/?q=flooded&page={number}")
        ids = [post["post_id"] for post in response.context["page"]]
        return ids, re.search(r"(?:More than )?\d+ posts", response.text)[0]

    pages, counts = zip(*map(found, range(1, 6)), strict=True)
    assert counts == ("More than 20 posts", *["More than 40 posts"] * 2, *["42 posts"] * 2)
    assert [n for page in pages for n in page] == [
        post["post_id"] for post in PostSet.of_event(event).rows()
    ]


def test_its_posts_are_paged_searched_and_include_the_dropped(admin_client, event):
    def found(query):
        page = admin_client.get(f"/events/{event.id}/posts/?{query}").context["page"]
        return page.paginator.count, len(page)

    lock7 = admin_client.get(f"/events/{event.id}/posts/?q=lock7").context["page"][0]
    Match.objects.filter(post_id=lock7["post_id"]).update(kept=False)
    assert [found(query) for query in ("", "page=5", "q=BANK+canal", "q=_")] == [
        (42, 10),
        (42, 2),
        (20, 10),
        (0, 0),
    ]
    assert (found("show=dropped"), found("show=kept&q=canal")) == ((1, 1), (19, 10))


def test_a_withdrawn_events_pages_still_open(admin_client, event, study):
    study.watch("type,group,alias\nfood,lunch,lunch\n", replace=True)
    study.detect()
    for page in ("", "brief/"):
        assert "was withdrawn" in admin_client.get(f"/events/{event.id}/{page}").text


def test_the_heat_map_and_a_series_that_never_alarmed(admin_client, event):
    rows = dict(admin_client.get("/counts/").context["heat"].rows)
    assert list(rows) == ["Everywhere", "Leeds", "Cardiff"]
    assert (rows["Leeds"].count('"shade-3"'), rows["Leeds"].count('"gap"')) == (1, 2)
    assert "shade-3" not in rows["Cardiff"]
    quiet = admin_client.get("/counts/series/?keyword_group=flood&area=cardiff")
    assert (quiet.context["latest"].day, quiet.context["alarms"]) == (day(23), [])
    assert "more posts would have been noticed" in quiet.text


@pytest.mark.parametrize("query", ["keyword_group=x", "area=x", "until=0001-01-01"])
def test_an_unknown_series_is_explained(admin_client, query):
    assert admin_client.get(f"/counts/series/?{query}").status_code == 400


def test_downloads_keep_ids_and_formulas_as_text(admin_client, study):
    odd = posts_on(20, 1, "=cmd() flooded فيضان", id="1362345678901234567")
    study.analyse(background(range(21)) + burst(20) + odd)
    base = f"/events/{study.alarms()[0].id}"
    sheet = openpyxl.load_workbook(
        io.BytesIO(admin_client.get(f"{base}/posts/export/?format=xlsx").getvalue())
    ).active
    cells = {cell.value: cell.data_type for row in sheet.rows for cell in row}
    assert cells["=cmd() flooded فيضان"] == cells["1362345678901234567"] == "s"
    text = admin_client.get(f"{base}/posts/export/?format=csv").getvalue().decode()
    assert text.startswith("\ufeffid,created_at,text,kept\n")
    assert "'=cmd() flooded فيضان" in [row[2] for row in csv.reader(io.StringIO(text))]
    shapes = json.loads(admin_client.get(f"{base}/export/?format=geojson").getvalue())
    assert [feature["properties"]["area"]["name"] for feature in shapes["features"]] == ["Leeds"]
    assert admin_client.get("/export/?format=exe").status_code == 400


def test_markup_stays_text_on_every_page(signed_in, study):
    markup = "</script><img src=x onerror=alert(1)>"
    study.watch(f"type,group,alias\n{markup},{markup},flooded\n")
    study.add_news(news_on(20).replace("collapses", markup))
    study.add(background(range(21)) + burst(20) + posts_on(20, 1, f"flooded {markup}"))
    study.build_areas()
    study.detect()
    event, admin = study.alarms()[0], signed_in("admin", markup)
    type(event.area).objects.filter(id=event.area_id).update(name=markup)
    here = f"/events/{event.id}/"
    label = {"version": 0, "choice": "unsure:", "explanation": markup}
    admin.post(f"{here}label/", label | {"source": "javascript:alert(1)"})
    admin.post(f"{here}comment/", {"text": markup})
    for path in (
        *(here, f"{here}posts/?q=onerror", f"{here}brief/", f"/?q={markup}", "/", "/counts/"),
        *("/counts/series/", f"/label/?event={event.id}", "/settings/areas/"),
        *("/settings/keywords/", f"/settings/keywords/{event.group_id}/", "/settings/people/"),
        f"/stories/{event.in_story.story_id}/",
    ):
        response = admin.get(path)
        assert response.text.count("&lt;img src=x") > 1, path
        assert "<img src=x" not in response.text, path
        assert 'href="javascript' not in response.text, path
        assert response["Content-Security-Policy"].startswith("default-src 'self'; img-src")
