"""The page of subscriptions, and the Atom feed."""

import re

import feedparser
import pytest
from django.contrib.auth.models import User
from django.test import Client

from detection.models.source import AllowedHost
from eventsite.models import Subscription
from tests.made_events import make_event

CHOICES = {"is_digest": "False", "min_severity": "0.0", "wants_topics": "on"}


@pytest.fixture
def viewer(client, db):
    client.force_login(User.objects.create(username="viewer"))
    return client


def secret_in(page):
    return re.search('id="secret">(.*?)<', page.text)[1]


def test_a_viewer_subscribes_changes_tests_and_unsubscribes(viewer, inbox):
    make_event()
    viewer.post("/subscriptions/email/", CHOICES | {"address": "me@example.org"})
    own = f"/subscriptions/{Subscription.objects.get().id}/"
    narrower = {"address": "me@example.org", "areas": "Leeds", "is_digest": "True"}
    viewer.post(own, narrower | {"min_severity": "20.0"})
    assert 'value="20.0" selected' in viewer.get(own).text
    page = viewer.post(f"{own}test/", follow=True).text
    for words in ("Leeds", "Very large only", "Morning digest", "The test was sent"):
        assert words in page
    assert inbox.messages[0]["To"] == "me@example.org"
    viewer.post(f"{own}remove/")
    assert not Subscription.objects.exists()


def test_the_page_says_when_new_areas_have_left_a_subscription_behind(viewer, subscribe):
    make_event()
    subscribe(user=User.objects.get(), areas=["Leeds", "Old town"], groups=["flood"])
    assert "hear nothing of: <bdi>Old town</bdi>" in viewer.get("/subscriptions/").text


def test_a_webhooks_secret_is_shown_once_and_its_failure_explained(viewer, receiver):
    page = viewer.post("/subscriptions/webhook/", CHOICES | {"address": f"{receiver.url}/hush"})
    subscription = Subscription.objects.get()
    assert secret_in(page) == subscription.secret
    receiver.status = 404
    page = viewer.post(f"/subscriptions/{subscription.id}/test/", follow=True).text
    assert "the receiver answered 404" in page
    assert subscription.secret not in page
    assert "hush" not in page


def test_a_bad_or_private_address_is_refused(viewer, receiver):
    AllowedHost.objects.all().delete()
    for channel, address, why in (
        ("email", "me@example.org, you@example.org", "valid email"),
        ("webhook", "javascript:alert(1)", "not an http"),
        ("webhook", receiver.url, "private address"),
    ):
        page = viewer.post(f"/subscriptions/{channel}/", CHOICES | {"address": address})
        assert (page.status_code, why in page.text) == (400, True)
    assert not Subscription.objects.exists()


@pytest.mark.parametrize("action", ["", "test/", "remove/"])
def test_nobody_else_can_touch_a_subscription(admin_client, subscribe, action):
    assert admin_client.post(f"/subscriptions/{subscribe().id}/{action}").status_code == 404


def test_a_feed_has_an_entry_for_each_story_and_ends_with_its_owner(viewer):
    first = make_event("<b>flood\x0b")
    make_event(area="York", beside=first)
    make_event("flu", severity=3)
    address = secret_in(viewer.post("/subscriptions/atom/", {"min_severity": "8.0"}))
    assert address.split("/")[-2] != Subscription.objects.get().secret
    response = Client().get(address)
    feed = feedparser.parse(response.content)
    (entry,) = feed.entries
    assert (feed.bozo, feed.version) == (False, "atom10")
    assert entry.title == "<b>flood  in Leeds"
    assert "&lt;b&gt;flood" in entry.summary
    assert "Flood in York" in entry.summary
    assert Client().get(address, headers={"If-None-Match": response["ETag"]}).status_code == 304
    assert Client().get("/atom/guess/").status_code == 404
    User.objects.update(is_active=False)
    assert Client().get(address).status_code == 404
