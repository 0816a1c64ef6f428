import pytest
from django.utils import timezone

from detection.models.source import Recheck
from detection.pipelines.live import setup
from tests.collecting import add, attempts, floods, rewind, texts
from tests.networks import TOKEN, Mastodon, ago, polled


@pytest.fixture
def network(watching):
    with polled(Mastodon()) as network:
        network.post("lunch")
        yield network


def test_every_post_is_stored_once_through_every_fault(network):
    source = add("mastodon", network)
    attempts(source)
    for text in floods(130):
        network.post(text)
    network.faults = [None, "drop", None, 429, "stall"]
    network.reset_seconds = 200
    assert 190 < attempts(source, 2)[1] < 201
    attempts(source, patience=0.3)
    assert source.error == "no whole answer within 0.3 s"
    attempts(source, 2)
    assert texts() == floods(130)
    assert (source.totals()["out_of_scope"], source.error, source.gaps.count()) == (1, "", 0)


def test_a_poll_of_a_timeline_that_never_runs_out_ends(network):
    answer = network.answer
    network.answer = lambda request: network.post("flood") and answer(request)
    network.faults = [None, None, 429]
    source = add("mastodon", network)
    attempts(source)
    assert (source.error, len(network.requests)) == ("", 1)


def test_a_status_that_shows_up_late_is_caught_by_the_overlap(network):
    network.post("flood late")
    network.post("flood early")
    late = network.posts.pop(1)
    source = add("mastodon", network)
    attempts(source)
    network.posts.append(late)
    attempts(source)
    assert texts() == ["flood early", "flood late"]


def test_hashtags_overlap_and_one_that_was_empty_is_read_from_its_start(network):
    source = add("mastodon", network, keywords=[], hashtags=["#Flood", "سيول"])
    attempts(source)
    assert source.state(timezone.now()) == "collecting"
    for text in floods(50, "#flood #سيول"):
        network.post(text)
    attempts(source)
    assert texts() == floods(50, "#flood #سيول")


def test_posts_that_the_instance_has_dropped_are_a_gap(network):
    for _ in range(10):
        network.post("lunch")
    source = add("mastodon", network)
    attempts(source)
    rewind(source, stopped := ago(days=9))
    network.posts.clear()
    network.post("flood", created_at=(oldest := ago(days=2)))
    attempts(source)
    assert list(source.gaps.values_list("start", "stop")) == [(stopped, oldest)]


@pytest.mark.parametrize("hashtags", [[], ["flood"]])
def test_a_disabled_timeline_is_not_taken_for_a_quiet_one(network, hashtags):
    network.access = "disabled"
    source = add("mastodon", network, hashtags=hashtags)
    attempts(source)
    assert "has disabled this timeline" in source.error
    assert source.complete_to is None


def test_bots_and_people_who_opt_out_of_search_are_left_out(network):
    for account in ({"bot": True}, {"noindex": True}, {"indexable": False}, {}):
        network.post(f"flood {len(account)}", **account)
    attempts(add("mastodon", network))
    assert texts() == ["flood 0"]


def test_stored_posts_are_looked_up_again_for_deletes_and_edits(network):
    deleted, edited, hidden, *_ = (network.post(text) for text in floods(25))
    source = add("mastodon", network)
    attempts(source)
    network.posts.remove(deleted)
    edited["content"], hidden["account"]["noindex"] = "<p>flood edited</p>", True
    Recheck.objects.update(due_at=ago())
    attempts(source)
    assert texts() == [*floods(25)[3:], "flood edited"]
    assert Recheck.objects.filter(due_at__gt=ago()).count() == Recheck.objects.count() == 23


def test_an_older_post_that_is_edited_after_a_change_of_scope_stays(network):
    post = network.post("flood", created_at=ago(days=3))
    source = add("mastodon", network)
    rewind(source, ago(days=4))
    attempts(source)
    source = setup.change(source, now=timezone.now(), keywords=["storm"])
    post["content"] = "<p>flood edited</p>"
    Recheck.objects.update(due_at=ago())
    attempts(source)
    assert (texts(), Recheck.objects.count()) == (["flood edited"], 1)


def test_a_failed_look_up_deletes_nothing_and_stops_nothing(network):
    network.post("flood one")
    source = add("mastodon", network)
    attempts(source)
    Recheck.objects.update(due_at=ago())
    network.post("flood two")
    network.faults = [404]
    attempts(source)
    assert texts() == ["flood one", "flood two"]
    assert source.deletes_error == "the instance is older than Mastodon 4.3"


def test_a_token_is_sent_and_never_repeated(network, caplog):
    network.faults = [401]
    source = add("mastodon", network, token=TOKEN)
    attempts(source)
    assert "no to Bearer [token]" in source.error
    assert "401" in caplog.text
    assert TOKEN not in caplog.text


def test_quiet_hashtags_stay_within_300_paging_requests_in_15_minutes(network):
    tags = [f"tag{letter}" for letter in "abcdefghijkl"]
    for minutes in (5, 4):
        network.post(" ".join(f"#{tag}" for tag in tags), created_at=ago(minutes=minutes))
    source = add("mastodon", network, hashtags=tags)
    attempts(source)
    network.requests.clear()
    (wait,) = attempts(source, poll=60)
    paging = sum(bool(request.one("min_id")) for request in network.requests)
    assert 200 < paging * 15 * 60 / wait <= 300


def test_a_quote_post_loses_the_link_that_stands_for_the_quoted_one(network):
    source = add("mastodon", network)
    attempts(source)
    link = '<a href="https://example.org/1"><span class="invisible">https://</span>example.org</a>'
    network.post("")["content"] = f'<p class="quote-inline">RE: {link}</p><p>flood, RE: us</p>'
    network.post(f'flood too<span class="quote-inline"><br><br>RE: {link}</span>')
    attempts(source)
    assert texts() == ["flood too", "flood, RE: us"]
