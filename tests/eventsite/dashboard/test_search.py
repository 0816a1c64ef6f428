"""Every search box folds text as keywords do."""

import pytest

from detection.models import Area
from summaries.models import Article, Summary
from tests.made_events import area_named


@pytest.mark.parametrize(
    ("typed", "is_found"),
    [("اصابات", True), ("إِصابات", True), ("EVACUEES", True), ("ميّاه", True), ("زلزال", False)],
)
def test_events_are_found_however_a_word_is_spelt(admin_client, event, typed, is_found):
    Summary.objects.update(title="إصابات in Leeds", terms=[{"text": "مياه"}])
    Article.objects.update(title="Maisons évacuées")
    assert bool(admin_client.get("/", {"q": typed}).context["rows"]) == is_found
    assert bool(admin_client.get("/api/v1/events/", {"q": typed}).json()["results"]) == is_found


def test_an_event_is_found_by_the_name_of_its_place_that_the_reader_sees(admin_client, event):
    london = {"name": "London", "full_name": "London, England, United Kingdom"}
    Summary.objects.update(place=event.summary.place | london)
    for language, is_found in (("fr", True), ("en", False)):
        page = admin_client.get("/", {"q": "londres"}, headers={"Accept-Language": language})
        assert bool(page.context["rows"]) == is_found


def test_every_list_of_areas_is_searched(admin_client, event):
    for name in ("Ynys Môn", "الأحمدي"):
        area_named(name)
    for typed, found in (("mon ynys", ["Ynys Môn"]), ("الاحمدي", ["الأحمدي"]), ("zzz", [])):
        query = {"q": typed}
        assert admin_client.get("/areas/find/", query).json() == found
        assert list(admin_client.get("/settings/areas/", query).context["page"]) == found
        assert [
            name for name, _ in admin_client.get("/counts/", query).context["heat"].rows
        ] == found


def test_settings_draws_more_areas_than_the_overview_does(admin_client, event, monkeypatch):
    monkeypatch.setattr("eventsite.dashboard.overview.area_map.MAX_QUIET_AREAS", 1)
    assert admin_client.get("/").context["map"]["backdrop"] is None
    page = admin_client.get("/settings/areas/")
    assert 'id="map"' in page.text
    shapes = admin_client.get(page.context["map"]["backdrop"]).json()
    assert len(shapes) == Area.objects.on_map().count() == 2
