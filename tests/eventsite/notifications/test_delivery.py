import threading
from datetime import timedelta

import pytest
from django.db import connection

from detection.models.source import AllowedHost
from eventsite.models import Notice
from eventsite.notifications import delivery, webhook
from eventsite.notifications.queueing import queue_stories
from eventsite.notifications.stage import announce
from tests.made_events import make_event
from tests.study import NOW


def test_the_signature_matches_the_published_example():
    secret, body = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw", b'{"test": 2432232314}'
    signed = webhook.signature(secret, "msg_p5jXN8AQM9LWM0D4loKWxJek", "1614265330", body)
    assert signed == "v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="


def test_a_webhook_is_signed_and_quotes_no_post(subscribe, receiver):
    subscription, event = subscribe(), make_event()
    announce(now=NOW)
    (request,), (notice,) = receiver.requests, receiver.notices()
    sent = [request.headers[f"webhook-{name}"] for name in ("id", "timestamp", "signature")]
    assert sent[2] == webhook.signature(subscription.key, *sent[:2], request.body)
    assert (notice["id"], notice["type"]) == (sent[0], "story")
    assert notice["data"]["stories"][0]["url"] == f"http://127.0.0.1:8000/events/{event.id}/"
    assert b"top_posts" not in request.body


@pytest.mark.parametrize("status", [302, 500])
def test_a_failure_is_retried_ever_later_under_the_same_id(subscribe, receiver, status):
    subscribe()
    make_event()
    receiver.status, tries = status, []
    for minute in range(8):
        announce(now=NOW + timedelta(minutes=minute))
        tries.append(len(receiver.requests))
    assert tries == [1, 2, 2, 3, 3, 3, 3, 4]
    assert Notice.objects.get().sent_at is None
    receiver.status = 204
    for hours in (1, 2):
        announce(now=NOW + timedelta(hours=hours))
    assert [notice["id"] for notice in receiver.notices()] == [str(Notice.objects.get().id)] * 5
    assert Notice.objects.get().sent_at


def test_a_dead_address_holds_up_nobody_and_is_given_up(subscribe, receiver, inbox, monkeypatch):
    monkeypatch.setattr(delivery, "MAX_FAILURES", 1)
    subscribe()
    subscribe("email")
    make_event()
    make_event("flu")
    receiver.status = 500
    announce(now=NOW)
    assert (len(receiver.requests), len(inbox.messages)) == (1, 2)
    assert Notice.objects.abandoned().get().error == "the receiver answered 500"


def test_a_private_address_is_not_called(subscribe, receiver):
    subscribe()
    make_event()
    AllowedHost.objects.all().delete()
    announce(now=NOW)
    assert receiver.requests == []
    assert "private address" in Notice.objects.get().error


def test_mail_says_what_happened_and_keeps_text_as_text(subscribe, inbox):
    subscribe("email")
    event = make_event("حريق & <b>\nBcc: other@example.org", is_provisional=True)
    inbox.answer = "451 Try later"
    announce(now=NOW)
    assert "Try later" in Notice.objects.get().error
    inbox.answer = "250 OK"
    announce(now=NOW + timedelta(minutes=1))
    (mail,) = inbox.messages
    assert mail["Subject"].strip() == "[eventsite] حريق & <b> Bcc: other@example.org في Leeds"
    assert (mail["To"], mail["Bcc"]) == ("analyst@example.org", None)
    assert str(Notice.objects.get().id) in mail["Message-ID"]
    for words in ("& <b>", "1 Jan: 42 posts, 2 expected (provisional", f"/events/{event.id}/"):
        assert words in mail.get_content()


def test_mail_waits_for_a_server_to_be_named(subscribe):
    subscribe("email")
    make_event()
    announce(now=NOW)
    assert "EVENTSITE_SMTP_URL" in Notice.objects.waiting().get().error


def test_two_senders_at_once_share_the_notices(transactional_db, subscribe, receiver):
    def send():
        delivery.deliver_due(now=NOW)
        connection.close()

    def answer_when_both_are_sending(request):
        both.wait(30)
        return 200, {}, b""

    both, receiver.respond = threading.Barrier(2), answer_when_both_are_sending
    subscribe()
    make_event()
    make_event("flu")
    queue_stories(now=NOW)
    other = threading.Thread(target=send)
    other.start()
    send()
    other.join()
    sent = Notice.objects.exclude(sent_at=None)
    assert sorted(n["id"] for n in receiver.notices()) == sorted(str(n.id) for n in sent)
    assert len(sent) == 2


def test_a_receiver_that_is_gone_gets_nothing_more_until_a_test_succeeds(subscribe, receiver):
    subscription, receiver.status = subscribe(), 410
    make_event()
    make_event("flu")
    announce(now=NOW)
    make_event("cough")
    announce(now=NOW + timedelta(hours=2))
    assert (len(receiver.requests), Notice.objects.abandoned().count()) == (1, 2)
    receiver.status = 200
    delivery.send_test(subscription, now=NOW)
    announce(now=NOW + timedelta(hours=3))
    assert [notice["type"] for notice in receiver.notices()] == ["story", "test", "story"]


@pytest.mark.parametrize("after", ["7200", "Sat, 01 Jan 2022 02:00:00 GMT"])
def test_a_receiver_is_left_alone_for_as_long_as_it_asks(subscribe, receiver, after):
    subscribe()
    make_event()
    make_event("flu")
    receiver.status, receiver.asks, tries = 429, {"Retry-After": after}, []
    for minutes in (0, 119, 120):
        announce(now=NOW + timedelta(minutes=minutes))
        receiver.status = 200
        tries.append(len(receiver.requests))
    assert tries == [1, 1, 3]
