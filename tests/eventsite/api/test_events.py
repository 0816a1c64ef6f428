import pytest
from django.contrib.auth.models import User
from django.contrib.gis.geos import MultiPolygon, Polygon
from django.core.management import call_command

from detection.core.errors import UserError
from detection.models import Area, Triage
from eventsite.models import Token
from tests.clients import client_as, every
from tests.made_events import make_event
from tests.study import day


def test_an_event_has_the_published_fields(api, event):
    (found,) = api.get("/api/v1/events/?area=leeds").json()["results"]
    expected = {
        "id": event.id,
        "kind": "alarm",
        "state": "new",
        "story": event.in_story.story_id,
        "keyword_group": "flood",
        "area": {"id": event.area_id, "name": "Leeds"},
        "start": "2021-03-21",
        "end": "2021-03-21",
        "post_count": 42,
        "author_count": 42,
        "simulated": False,
    }
    assert {name: found[name] for name in expected} == expected
    assert set(found["top_posts"][0]) == {"id", "created_at", "text"}
    assert isinstance(found["top_posts"][0]["id"], str)
    assert found["top_posts"][0]["created_at"] == "2021-03-21T12:00:00Z"
    assert set(found["news"][0]) == {"title", "url", "published_at", "shared_words"}
    assert api.get(f"/api/v1/events/{event.id}/").json() == found


def test_times_are_utc_in_any_zone(api, event, settings):
    settings.TIME_ZONE = "Australia/Melbourne"
    found = api.get(f"/api/v1/events/{event.id}/").json()
    assert found["top_posts"][0]["created_at"] == "2021-03-21T12:00:00Z"


@pytest.mark.parametrize("header", ["", "Token wrong", "Token"])
@pytest.mark.parametrize("path", ["/api/v1/events/", "/api/v1/events/1/", "/api/v1/schema/"])
def test_no_valid_token_gives_401(client, db, header, path):
    assert client.get(path, headers={"Authorization": header}).status_code == 401


def test_a_token_is_stored_hashed_and_ends_with_its_user(api):
    assert Token.objects.get().digest not in api.defaults["HTTP_AUTHORIZATION"]
    assert api.get("/api/v1/events/").status_code == 200
    User.objects.update(is_active=False)
    assert api.get("/api/v1/events/").status_code == 401


def test_a_revoked_token_stops_working(api):
    api.get("/api/v1/events/")
    assert Token.objects.get().last_used_at
    with pytest.raises(UserError, match="no live token named 'other'"):
        call_command("revoke_token", "client", name="other")
    assert api.get("/api/v1/events/").status_code == 200
    call_command("revoke_token", "client")
    assert api.get("/api/v1/events/").status_code == 401


def test_each_filter_selects(api):
    flood = make_event(day=day(1)).id
    flu = make_event("flu", "Cardiff", day=day(5), severity=30).id
    topic = make_event(None, "Everywhere", day=day(9)).id
    lesser = make_event(day=day(20), standing="alarm", severity=2).id
    make_event(standing="withdrawn")
    Triage.objects.create(event_id=flu, state="escalated")
    Area.objects.filter(name="Leeds").update(
        shape=MultiPolygon(Polygon.from_bbox((-2, 53, -1, 54)))
    )
    for query, expected in {
        "events/": [topic, flu, flood],
        "events/?all_alarms=0&area=": [topic, flu, flood],
        "events/?all_alarms=true": [lesser, topic, flu, flood],
        "alarms/?area=leeds": [lesser, flood],
        "events/?since=2021-03-06&until=2021-03-06": [flu],
        "events/?bbox=-1.5,53.5,0,55": [flood],
        "events/?keyword_group=flu": [flu],
        "events/?kind=topic": [topic],
        "events/?state=new": [topic, flood],
        "events/?min_severity=20": [flu],
    }.items():
        assert [event["id"] for event in every(api, f"/api/v1/{query}")] == expected, query


@pytest.mark.parametrize(
    ("query", "at_fault"),
    [
        ("since=soon", "since"),
        ("since=", "since"),
        ("area=%00", "area"),
        ("since=2021-02-02&until=2021-01-01", "until"),
        ("all_alarms=perhaps", "all_alarms"),
        ("cursor=abc", "cursor"),
        ("cursor=cD1hYmM=", "cursor"),  # A position that is no id.
        ("page_size=501", "page_size"),
    ],
)
def test_a_bad_parameter_is_named(api, query, at_fault):
    response = api.get(f"/api/v1/events/?{query}")
    assert (response.status_code, list(response.json()["errors"])) == (400, [at_fault])
    assert response.json()["detail"].startswith(at_fault)


@pytest.mark.parametrize("path", ["events/1", f"events/{'9' * 30}", "nothing"])
def test_what_is_not_there_gives_404_in_json(api, path):
    response = api.get(f"/api/v1/{path}/")
    assert (response.status_code, list(response.json())) == (404, ["detail"])


def test_paging_neither_skips_nor_repeats_while_events_arrive(api, django_assert_max_num_queries):
    ids = [make_event().id for _ in range(5)]
    with django_assert_max_num_queries(5):
        first = api.get("/api/v1/events/?page_size=3").json()
    make_event()
    assert [event["id"] for event in first["results"] + every(api, first["next"])] == ids[::-1]


def test_an_etag_saves_the_body_until_something_changes(api):
    make_event()
    response = api.get("/api/v1/events/")
    assert "private" in response["Cache-Control"]
    condition = {"If-None-Match": response["ETag"]}
    assert api.get("/api/v1/events/", headers=condition).status_code == 304
    make_event()
    assert api.get("/api/v1/events/", headers=condition).status_code == 200


def test_each_user_is_throttled_apart(api, settings):
    settings.API_REQUESTS_A_MINUTE = 2
    responses = [api.get("/api/v1/events/") for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 0 < int(responses[2]["Retry-After"]) <= 60
    assert client_as("other").get("/api/v1/events/").status_code == 200
