import pytest
from django.contrib.auth.models import User
from django.test import Client

from detection.models import Action, Label
from eventsite.accounts.roles import Role
from tests.clients import client_as, every
from tests.made_events import make_event


@pytest.fixture
def address(db):
    return f"/api/v1/events/{make_event().id}/label/"


def put(client, address, **answers):
    return client.put(address, answers, "application/json")


def test_an_annotator_sets_replaces_and_takes_back_a_label(address):
    annotator = client_as("first", Role.ANNOTATOR)
    assert annotator.get(address).status_code == 404
    assert put(annotator, address, verdict="event", size="major").json()["size"] == "major"
    label = put(annotator, address, verdict="not_event", reason="chance").json()
    assert (label["user"], label["size"], label["reason"]) == ("first", "", "chance")
    assert annotator.get(address).json() == label
    assert annotator.delete(address).status_code == 204
    assert (Label.objects.count(), Action.objects.count()) == (0, 3)


def test_others_labels_are_hidden_until_ones_own_is_in(address, api):
    first, admin = client_as("first", Role.ANNOTATOR), client_as("boss", Role.ADMIN)
    put(first, address, verdict="event")
    assert every(admin, "/api/v1/labels/") == []
    assert len(every(admin, "/api/v1/labels/?everyone=true")) == 1
    assert first.get("/api/v1/labels/?everyone=true").status_code == 403
    put(admin, address, verdict="unsure")
    assert len(every(admin, "/api/v1/labels/")) == 2
    assert [label["user"] for label in every(api, "/api/v1/labels/?verdict=event")] == ["first"]


@pytest.mark.parametrize(
    ("answers", "at_fault"),
    [
        ({}, "verdict"),
        ({"verdict": "yes"}, "verdict"),
        ({"verdict": "unsure", "size": "major"}, "size"),
        ({"verdict": "event", "explanation": "x" * 501}, "explanation"),
        ({"verdict": "event", "source": "\0"}, "source"),
    ],
)
def test_a_bad_label_is_refused(address, answers, at_fault):
    response = put(client_as("first", Role.ANNOTATOR), address, **answers)
    assert (response.status_code, list(response.json()["errors"])) == (400, [at_fault])
    assert not Label.objects.exists()


def test_neither_a_viewer_nor_another_site_can_label(address, api):
    assert put(api, address, verdict="event").status_code == 403
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(User.objects.create(username="boss", is_superuser=True))
    assert put(browser, address, verdict="event").status_code == 403
