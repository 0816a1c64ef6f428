from datetime import timedelta

import pytest
from django.utils import timezone

from detection.pipelines.live import setup
from tests.collecting import add, attempts, floods, rewind, texts
from tests.networks import TOKEN, X, ago, polled


@pytest.fixture
def network(watching):
    with polled(X()) as network:
        yield network


@pytest.fixture
def source(network):
    source = add("x", network, token=TOKEN, monthly_cap_usd=10, languages=["en", "ar"])
    source.cursor = {"check_at": ago(hours=-1).timestamp()}
    source.save()
    rewind(source, ago(hours=2))
    return source


def post_floods(network, how_many):
    for n, text in enumerate(floods(how_many)):
        network.post(text, ago(hours=2, seconds=-20 * (n + 1)))


def test_every_post_is_stored_once_through_every_fault(network, source):
    post_floods(network, 250)
    network.faults = [None, "drop", None, 429, "stall"]
    network.reset_seconds = 600
    assert 590 < attempts(source, 2)[1] < 601
    attempts(source, patience=0.3)
    attempts(source, 2)
    assert texts() == floods(250)
    assert (source.error, source.gaps.count()) == ("", 0)
    assert 250 <= network.billed <= 251
    assert network.requests[0].one("query") == '("flood") (lang:ar OR lang:en) -is:retweet'


def test_a_place_is_searched_for_by_its_names_and_as_many_towns_as_fit(network):
    words = floods(28)
    source = add("x", network, token=TOKEN, monthly_cap_usd=1, keywords=words, places=["Jordan"])
    query = setup.x_query(source)
    assert all(f'"{name}"' in query for name in ("Jordan", "Amman", *words))
    assert 480 < len(query) <= 512


def test_it_stops_at_the_cap_and_goes_on_when_that_is_raised(network, source):
    post_floods(network, 150)
    source = setup.change(source, now=timezone.now(), monthly_cap_usd=0.6)
    attempts(source, 2)
    assert (network.billed, source.state(timezone.now())) == (120, "capped")
    assert source.spent_usd(timezone.now() + timedelta(32)) == 0
    attempts(setup.change(source, now=timezone.now(), monthly_cap_usd=1))
    assert texts() == floods(150)


def test_a_new_scope_does_not_reset_the_spending(network, source):
    post_floods(network, 20)
    attempts(source)
    successor = setup.change(source, now=timezone.now(), keywords=["storm"])
    assert successor.id != source.id
    assert successor.spent_usd(timezone.now()) == pytest.approx(0.1)


def test_more_than_a_week_away_leaves_a_gap(network, source):
    rewind(source, stopped := ago(days=9))
    network.faults = [None, 500]
    network.post("flood in reach", ago(days=7, minutes=-90))
    attempts(source)
    gap = source.gaps.get()
    assert gap.start == stopped
    assert ago(days=7) < gap.stop < ago(days=7, minutes=-90)
    assert texts() == ["flood in reach"]


def test_an_edit_replaces_the_post(network, source):
    first = network.post("flood tpyo", ago(minutes=100))
    network.post("flood typo", ago(minutes=50), replacing=first)
    attempts(source)
    assert texts() == ["flood typo"]


def test_a_compliance_job_finds_the_deleted_posts(network, source):
    post_floods(network, 3)
    source.cursor = {}
    source.save(update_fields=["cursor"])
    network.gone, network.job_status = [network.posts[0]["id"]], "in_progress"
    attempts(source, 3)
    assert sorted(network.uploaded) == [tweet["id"] for tweet in network.posts]
    assert len(texts()) == 3
    network.job_status = "complete"
    attempts(source, 2)
    assert texts() == floods(3)[1:]
    assert sum(request.method == "POST" for request in network.requests) == 1


def test_the_search_has_the_joined_and_attached_forms_that_are_tokens_of_their_own(network):
    words = ["sore throat", "سعال"]
    query = setup.x_query(add("x", network, token=TOKEN, monthly_cap_usd=1, keywords=words))
    assert all(f'"{form}"' in query for form in (*words, "sorethroat", "السعال", "وسعال"))
