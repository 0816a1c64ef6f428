from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone

from detection.models import Day, Match, Post
from detection.models.source import AllowedHost, Source
from detection.pipelines.live import receiving, setup
from detection.pipelines.live.coverage import daily_shares
from detection.sources.live.delivery import Delivery
from tests.collecting import add, attempts, floods, texts
from tests.networks import jetstream

START = datetime(2021, 3, 1, 6, tzinfo=UTC)
BOTH_VERSIONS = pytest.mark.parametrize("path", ["", "/subscribe"], ids=["v2", "v1"])


@pytest.fixture
def network(watching):
    with jetstream(START) as network:
        yield network


@BOTH_VERSIONS
def test_every_post_is_stored_and_counted_once_through_every_fault(network, path):
    for text in floods(100):
        network.post(text)
        network.post("lunch")
    network.faults = [("drop", 70), 429, ("stall", 90), ("slow", 80), 503]
    source = add("bluesky", network, url=network.url + path)
    attempts(source, 2)
    assert source.error == "the server answered 429 (rate limited)"
    attempts(source, patience=0.5)
    assert source.error == "the socket was silent for 0.5 s"
    attempts(source, 3)
    assert texts() == floods(100)
    assert (source.totals()["stored"], source.totals()["out_of_scope"]) == (100, 100)
    assert (source.complete_to, source.gaps.count()) == (network.time, 0)
    assert not any("kinds" in query for query in network.queries)


@BOTH_VERSIONS
def test_what_can_no_longer_be_replayed_is_a_gap(network, path):
    network.post("flood before")
    source = add("bluesky", network, url=network.url + path)
    attempts(source)
    network.post("flood missed")
    network.floor, network.time = 2, START + timedelta(days=2)
    network.post("flood after")
    attempts(source, 2)
    assert texts() == ["flood after", "flood before"]
    gap = source.gaps.get()
    assert (gap.start, gap.stop) == (source.started_at, network.time)
    assert daily_shares()["share"].to_list() == [0, 0, 0]


def test_a_day_is_covered_from_the_first_event_to_the_last(network):
    network.post("flood")
    network.time = START + timedelta(hours=30)
    network.post("flood")
    attempts(add("bluesky", network))
    assert daily_shares()["share"].to_list() == pytest.approx([0.75, 0.5], abs=1e-4)


def test_waits_double_until_a_delivery_comes(network):
    network.faults = [500] * 5
    network.post("flood")
    waits = attempts(add("bluesky", network), 6, first_retry=1, longest_retry=8)
    for wait, most in zip(waits, [1, 2, 4, 8, 8, 1], strict=True):
        assert 0.75 * most <= wait <= most


def test_deleted_posts_and_accounts_go_and_do_not_come_back_with_the_overlap(network):
    regretted = network.post("flood regretted")
    network.post("flood by a leaver", "did:plc:bob")
    network.post("flood by the throttled", "did:plc:cat")
    source = add("bluesky", network, url=f"{network.url}/subscribe")
    attempts(source)
    network.delete(regretted)
    network.delete(network.post("flood for a moment"))
    network.account("did:plc:bob", "deleted")
    network.account("did:plc:cat", "throttled")
    network.faults = [None, ("drop", 2)]
    attempts(source, 2)
    assert texts() == ["flood by the throttled"]
    assert (Match.objects.count(), source.totals()["deleted"]) == (1, 3)


def test_a_posts_own_time_is_not_trusted(network):
    network.post("flood from an archive", created_at=START - timedelta(days=400))
    network.post("flood from before we began", created_at=START - timedelta(hours=7))
    network.post("flood from tomorrow", created_at=START + timedelta(hours=20))
    source = add("bluesky", network)
    attempts(source)
    assert list(Post.objects.values_list("text", "created_at")) == [("flood from tomorrow", START)]
    assert [day.day for day in Day.objects.all()] == [START.date()]
    assert source.totals()["backdated"] == 2


def test_odd_posts_stop_nothing_and_no_id_names_its_author(network):
    network.post("")
    network.post("flood \ud83d")
    network.post("flood\0 here")
    network.post("flood hier", lang="de")
    source = add("bluesky", network, languages=["en"])
    attempts(source)
    assert "flood here" in texts()
    assert "flood hier" not in texts()
    assert source.complete_to == network.time
    assert not Post.objects.filter(external_id__contains="ann").exists()


def test_a_place_scope_keeps_the_posts_that_name_it(network):
    network.post("Flooding in Leeds tonight")
    network.post("Flooding in Paris tonight")
    attempts(add("bluesky", network, keywords=[], places=["Leeds"]))
    assert texts() == ["Flooding in Leeds tonight"]


def test_a_new_scope_takes_over_where_the_old_one_stopped(network):
    regretted = network.post("flood regretted")
    source = add("bluesky", network)
    attempts(source)
    network.delete(regretted)
    network.post("storm")
    network.tip = 3
    successor = setup.change(source, now=timezone.now(), keywords=["storm"])
    attempts(successor)
    assert (texts(), successor.started_at) == (["storm"], source.complete_to)


def test_at_its_disk_cap_it_waits_and_then_catches_up(network):
    network.post("flood one")
    source = add("bluesky", network, disk_cap_mb=1)
    attempts(source)
    source.days.update(stored_bytes=1_000_000)
    network.post("flood two")
    attempts(source)
    assert Source.objects.failing(timezone.now()) == [source]
    assert (texts(), source.state(timezone.now())) == (["flood one"], "capped")
    attempts(setup.change(source, now=timezone.now(), disk_cap_mb=2))
    assert texts() == ["flood one", "flood two"]


def test_a_socket_is_not_opened_to_a_host_that_is_no_longer_allowed(network):
    source = add("bluesky", network)
    AllowedHost.objects.all().delete()
    attempts(source)
    assert "is a private address" in source.error
    assert not network.queries


def test_a_delivery_from_a_stale_cursor_is_refused(network):
    network.post("flood")
    source = add("bluesky", network)
    stale = Source.objects.get()
    attempts(source)
    with pytest.raises(receiving.SupersededError):
        receiving.receive(stale, Delivery({"seq": 0}), None, now=START)


@pytest.mark.parametrize("is_split", [False, True], ids=["one delivery", "two"])
def test_a_sync_leaves_only_the_posts_that_are_sent_again(network, is_split):
    network.post("flood that survives")
    network.post("flood removed")
    network.post("flood of another", "did:plc:bob")
    source = add("bluesky", network)
    attempts(source)
    network.time += timedelta(days=3)
    network.post("flood removed at once")
    network.sync()
    attempts(source, int(is_split))
    network.resend(0)
    attempts(source)
    assert texts() == ["flood of another", "flood that survives"]
