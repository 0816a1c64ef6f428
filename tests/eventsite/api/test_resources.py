from datetime import timedelta

import shapely
from django.utils import timezone

from detection.models import Match, Stage
from detection.models.source import Source
from tests.clients import every
from tests.made_events import make_event


def test_an_events_posts_come_once_each_without_authors_or_coordinates(api, event):
    address = f"/api/v1/events/{event.id}/posts/"
    posts = every(api, f"{address}?page_size=10")
    assert len(posts) == len({post["id"] for post in posts}) == 42
    assert set(posts[0]) == {"id", "created_at", "text", "kept"}
    assert len(every(api, f"{address}?q=CANAL")) == 20
    Match.objects.update(kept=False)
    assert every(api, address) == []
    assert len(every(api, f"{address}?dropped=true")) == 42


def test_an_events_places_are_the_gazetteers(api, event):
    places = api.get(f"/api/v1/events/{event.id}/places/").json()
    assert (places["posts"], places["unplaced"], places["about"]) == (42, 0, None)
    assert places["sent_from"]["name"] == "Leeds"
    assert (places["sent_from"]["lon"], places["sent_from"]["lat"]) != (-1.55, 53.80)


def test_areas_are_geojson(api, event):
    collection = api.get("/api/v1/areas/").json()
    areas = {feature["properties"]["name"]: feature for feature in collection["features"]}
    assert (collection["type"], set(areas)) == (
        "FeatureCollection",
        {"Leeds", "Cardiff", "Everywhere"},
    )
    assert areas["Everywhere"]["geometry"] is None
    leeds = shapely.geometry.shape(areas["Leeds"]["geometry"])
    assert leeds.contains(shapely.Point(-1.55, 53.80))
    assert leeds.geoms[0].exterior.is_ccw
    assert api.get(f"/api/v1/areas/{event.area_id}/").json() == areas["Leeds"]


def test_a_story_lists_its_standing_events_and_is_found_by_any(api):
    weaker = make_event()
    stronger = make_event("storm", beside=weaker, severity=30)
    make_event("flu", beside=weaker, standing="withdrawn")
    (story,) = every(api, "/api/v1/stories/?keyword_group=flood")
    assert story["events"] == [stronger.id, weaker.id]
    assert api.get(f"/api/v1/stories/{weaker.in_story.story_id}/").json() == story
    assert every(api, "/api/v1/stories/?keyword_group=flu") == []


def test_keyword_groups(api, study):
    study.watch()
    (group,) = every(api, "/api/v1/keyword-groups/")
    assert (group["name"], group["event_type"], group["watched"]) == ("flood", "weather", True)
    assert sorted(group["aliases"]) == ["flood", "flooded"]


def test_a_series_tells_an_outage_from_a_zero(api, event):
    def days(query):
        return api.get(f"/api/v1/series/?keyword_group=flood&{query}").json()["days"]

    leeds = days("area=leeds&since=0001-01-01")
    assert [day["count"] for day in leeds] == [2] * 5 + [None] * 2 + [2] * 13 + [42, 2, 2, 2]
    assert leeds[5]["coverage"] == "missing"
    assert leeds[20]["expected"] < leeds[20]["threshold"] < 42
    assert [day["count"] for day in days("area=Cardiff&until=2021-03-02")] == [0, 0]
    assert days("since=2030-01-01") == []
    assert api.get("/api/v1/series/?keyword_group=flu").status_code == 404


def test_status_says_what_has_stopped(api, event):
    now = timezone.now()
    Stage.objects.update(succeeded_at=now)
    status = api.get("/api/v1/status/").json()
    assert (status["ok"], status["days"]["collected"]) == (True, 22)
    Source.objects.create(name="town", kind="x", token="hush", configured_at=now - timedelta(1))
    response = api.get("/api/v1/status/")
    assert not response.json()["ok"]
    assert response.json()["sources"][0]["state"] == "silent"
    assert "hush" not in response.text
