"""Finding one's own events, and hearing of being given one."""

import csv
import io

import pytest

from detection.models import Triage
from eventsite.events import changes
from eventsite.notifications import stage
from tests.clients import Mirror, client_as
from tests.made_events import make_event
from tests.study import NOW


@pytest.fixture
def ann(signed_in):
    return signed_in("annotator", "ann")


@pytest.fixture
def bob(signed_in):
    bob = signed_in("annotator", "bob")
    bob.user.email = "bob@example.org"
    bob.user.save()
    return bob


def give(giver, event, owner):
    version = Triage.objects.filter(event=event).values_list("version", flat=True).first() or 0
    form = {"version": version, "state": "new", "owner": owner.user.id if owner else ""}
    assert giver.post(f"/events/{event.id}/triage/", form).status_code == 302


def test_events_are_chosen_by_owner_and_name_it_everywhere(ann, bob):
    own, other, free = (make_event(area=name) for name in ("Leeds", "York", "Hull"))
    give(ann, own, ann)
    give(ann, other, bob)
    api = client_as("program")
    for owner, event, name in (("ann", own, "ann"), ("BOB", other, "bob"), ("(none)", free, None)):
        query = {"owner": owner}
        assert [row.report.event for row in ann.get("/", query).context["rows"]] == [event]
        assert [e["owner"] for e in api.get("/api/v1/events/", query).json()["results"]] == [name]
        table = ann.get("/export/", query | {"format": "csv"}).getvalue().decode("utf-8-sig")
        assert [row["owner"] for row in csv.DictReader(io.StringIO(table))] == [name or ""]
    page = ann.get("/").text
    assert '<option value="ann">Mine</option>' in page
    assert "Owner: <bdi>bob</bdi>" in page


def test_the_changes_feed_reports_a_new_owner_and_a_new_name(ann, bob):
    event, mirror = make_event(), Mirror(client_as("program"))

    def mirrored_owner():
        changes.number_touches()
        mirror.catch_up()
        return mirror.events[event.id]["owner"]

    give(ann, event, ann)
    assert mirrored_owner() == "ann"
    give(ann, event, bob)
    assert mirrored_owner() == "bob"
    bob.user.username = "robert"
    bob.user.save()
    assert mirrored_owner() == "robert"


def test_a_new_owner_is_told_once_and_on_every_page_until_they_open_it(
    ann, bob, inbox, receiver, subscribe
):
    event, told = make_event(), "<bdi>ann</bdi> has given you an event"
    subscribe(user=bob.user, groups=["something else"])
    give(ann, event, bob)
    for _ in range(2):
        stage.watch(now=NOW)
    [message], [hook] = inbox.messages, receiver.notices()
    assert message["To"] == "bob@example.org"
    assert "ann has made you the owner" in message.get_content()
    assert f"/events/{event.id}/" in message.get_content()
    assert (hook["type"], hook["data"]["stories"][0]["events"][0]["owner"]) == ("handover", "bob")

    assert told not in ann.get(f"/events/{event.id}/").text
    assert told in bob.get("/counts/").text
    bob.get(f"/events/{event.id}/")
    assert told not in bob.get("/counts/").text


def test_nobody_is_told_of_an_event_that_they_took_or_no_longer_have(ann, bob, inbox):
    taken, lost = make_event(), make_event(area="York")
    give(bob, taken, bob)
    give(ann, lost, bob)
    inbox.answer = "451 Later"
    stage.watch(now=NOW)
    give(ann, lost, None)
    inbox.answer = "250 OK"
    stage.deliver_due(now=NOW.replace(hour=1))
    assert inbox.messages == []
    assert "has given you" not in bob.get("/").text


def test_owning_nothing_is_not_called_nothing_unusual(ann, event):
    page = ann.get("/", {"owner": "ann"})
    assert (page.context["rows"], "Nothing unusual" in page.text) == ([], False)
