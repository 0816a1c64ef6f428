"""A collector goes on while an import holds the posts."""

import json
from datetime import timedelta

import pytest

from detection.models import Day, Post
from detection.models.source import Source, WaitingDelivery
from detection.pipelines.db.locks import Lock, held
from detection.pipelines.live import receiving, setup
from detection.pipelines.live.scope import load_scope
from detection.sources.live.delivery import Delivery, read_posts
from detection.sources.posts.batch import read_objects
from eventsite import cycle
from eventsite.privacy.erasure import author_named, erase_author
from tests.study import NOW

pytestmark = pytest.mark.django_db(transaction=True)


def delivery(number, *texts, **more):
    at = NOW + timedelta(minutes=number)
    tweet = {"created_at": f"{at:%a %b %d %H:%M:%S +0000 %Y}", "user": {"id_str": "somebody77"}}
    records = [json.dumps(tweet | {"id_str": name, "text": text}).encode() for name, text in texts]
    posts = read_posts(records, [at] * len(texts), [False] * len(texts), now=at) if texts else None
    return Delivery({"seq": number}, posts, first_time=NOW, complete_to=at, billed=1, **more)


@pytest.fixture
def source(study):
    study.watch()
    return setup.add("stream", "bluesky", now=NOW, keywords=["flood"])


def receive(source, *deliveries):
    for each in deliveries:
        receiving.receive(source, each, load_scope(source), now=NOW)


def test_deliveries_wait_in_order_with_no_authors_name_while_the_cursor_moves_on(source):
    with held(Lock.POSTS):
        receive(source, delivery(1, ("1", "a flood"), ("2", "flood here"), ("3", "lunch")))
        receive(source, delivery(2, deleted=["1"]))
    stored = Source.objects.get()
    assert (stored.cursor, stored.days.get().billed, Post.objects.count()) == ({"seq": 2}, 2, 0)
    assert not any(b"somebody77" in bytes(row.contents) for row in WaitingDelivery.objects.all())
    assert stored.disk_used_mb() > 0

    receive(source, delivery(3, ("2", "flood there")))
    assert [post.text for post in Post.objects.all()] == ["flood there"]
    totals = stored.totals()
    assert (totals["deleted"], totals["out_of_scope"], stored.waiting.count()) == (1, 1, 0)


def test_a_delete_under_a_new_scope_finds_the_post_that_waited_under_the_old(source):
    later = setup.add("wider", "bluesky", now=NOW, keywords=["flood", "fire"])
    with held(Lock.POSTS):
        receive(source, delivery(1, ("1", "a flood"), ("2", "flood here")))
    receive(later, delivery(2, deleted=["1"]))
    receiving.store_waiting()
    assert [post.text for post in Post.objects.all()] == ["flood here"]


def test_a_quiet_stream_calls_for_no_run(source, study):
    receive(source, delivery(1, ("1", "a flood")))
    study.detect()
    receive(source, delivery(2, ("2", "lunch")), delivery(3))
    assert not cycle.has_new_posts()


def test_waiting_posts_call_for_a_run_which_stores_and_counts_them(source, study):
    assert not cycle.has_new_posts()
    with held(Lock.POSTS):
        receive(source, delivery(1, ("1", "a flood")))
    assert cycle.has_new_posts()
    study.detect()
    assert (Day.objects.get().post_count, cycle.has_new_posts()) == (1, False)


def test_an_author_who_is_erased_meanwhile_stays_erased(study):
    study.watch()
    source = setup.add("ours", "api", now=NOW, keywords=["flood"])
    for author in ("ann", "bob", "cy"):
        post = {
            "created_at": "2021-03-01T12:00:00Z",
            "text": f"flood {author}",
            "author": author,
        }
        receiving.receive_batch(source, read_objects([post], now=NOW), now=NOW)
    erase_author(author_named("bob"))
    receiving.store_waiting()
    assert {post.text for post in Post.objects.all()} == {"flood ann", "flood cy"}
