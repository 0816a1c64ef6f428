import json

import pytest
from django.contrib.auth.models import User
from django.test import Client

from eventsite.api.views import ByIdPagination
from eventsite.models import Token
from tests.study import background, burst


@pytest.fixture
def api(db):
    token = Token.issue(User.objects.create(username="client"))
    return Client(headers={"Authorization": f"Token {token}"})


def test_an_event_has_the_published_fields(api, event):
    (found,) = api.get("/api/v1/events/?area=leeds").json()["results"]
    expected = {
        "id": event.id,
        "kind": "alarm",
        "story": None,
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
    assert set(found["news"][0]) == {"title", "url", "published_at"}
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


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", 2),
        ("keyword_group=flood&since=2021-03-21&until=2021-03-21", 2),
        ("keyword_group=flu", 0),
        ("since=2021-03-22", 0),
        ("until=2021-03-20", 0),
        ("area=Everywhere", 1),
    ],
)
def test_filters(api, event, query, expected):
    assert len(api.get(f"/api/v1/events/?{query}").json()["results"]) == expected


@pytest.mark.parametrize("query", ["since=soon", "area=%00", "since=2021-02-02&until=2021-01-01"])
def test_a_bad_filter_gives_400(api, query):
    assert api.get(f"/api/v1/events/?{query}").status_code == 400


def test_paging_gives_every_alarm_in_a_fixed_number_of_queries(
    api, study, monkeypatch, django_assert_max_num_queries
):
    monkeypatch.setattr(ByIdPagination, "page_size", 3)
    study.analyse(background(range(41)) + burst(12) + burst(40, author="spammer"))
    assert len(api.get("/api/v1/events/").json()["results"]) == 2
    with django_assert_max_num_queries(4):
        first = api.get("/api/v1/events/?all_alarms=true").json()
    second = api.get(first["next"]).json()
    assert len({event["id"] for event in first["results"] + second["results"]}) == 4
    assert second["next"] is None


def test_the_schema_describes_events(api):
    schema = json.loads(api.get("/api/v1/schema/?format=json").content)
    assert "mu_max" in schema["components"]["schemas"]["Event"]["properties"]
