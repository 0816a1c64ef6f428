"""The morning e-mail."""

from datetime import timedelta

from detection.pipelines.review import triage
from eventsite.notifications.stage import announce, watch
from tests.made_events import make_event
from tests.study import NOW, background, burst, day


def parts(message):
    (attached,) = message.iter_attachments()
    return message.get_body(["plain"]).get_content(), attached.get_content()


def test_it_holds_only_what_is_covered_and_quotes_no_post_or_comment(study, subscribe, inbox):
    user = subscribe("email", is_digest=True, groups=["flood"]).user
    study.analyse(background(range(21)) + burst(20))
    now = NOW.replace(*day(21).timetuple()[:3])
    make_event("measles", day=day(20))
    triage.add_comment(study.alarms()[0], user.id, "Mrs Quigley rang", now=now)
    announce(now=now)
    watch(now=now + timedelta(hours=7))
    (message,) = inbox.messages
    assert message["Subject"] == "[eventsite] Briefing: New 1"
    for part in parts(message):
        assert "42 posts" in part
        assert "Notes to read on the site: 1." in part
        for private in ("Quigley", "(a post)", "cellar", "easles"):
            assert private not in part


def test_an_escalation_is_told_once_and_a_morning_with_no_change_is_silent(subscribe, inbox):
    user = subscribe("email", is_digest=True).user
    event = make_event()
    for number in range(4):
        midnight = NOW + timedelta(number)
        if number == 2:
            triage.set_triage(event, user.id, "escalated", None, seen_version=0, now=midnight)
        announce(now=midnight)
        announce(now=midnight + timedelta(hours=7))
        announce(now=midnight + timedelta(hours=7))
    assert [message["Subject"] for message in inbox.messages] == [
        "[eventsite] Briefing: New 1",
        "[eventsite] Briefing: Escalated 1",
    ]


def test_it_is_in_the_language_of_the_subscription(subscribe, inbox):
    subscribe("email", is_digest=True, language="ar")
    make_event()
    announce(now=NOW + timedelta(hours=7))
    text, html = parts(inbox.messages[0])
    assert "لم تُجمع أي مقالات إخبارية." in text
    assert 'dir="rtl"' in html
