import pytest
from django.template import RequestContext, Template

from detection.core.method import Method
from detection.models import Event
from detection.pipelines.alarms.detecting import detect_events
from tests.study import NOW, argument, background, burst


@pytest.fixture
def alarm(study):
    study.analyse(background(range(19)) + background([19], matches=0) + argument(19, 42))
    return study.alarms()[0]


@pytest.fixture
def client(signed_in):
    return signed_in("annotator")


@pytest.fixture
def why(rf, client):
    request = rf.get("/")
    request.user = client.user

    def render(event):
        event.refresh_from_db()
        page = Template("{% load evidence %}{% why_it_alarmed event %}")
        return " ".join(page.render(RequestContext(request, {"event": event})).split())

    return render


def test_it_says_why_in_words_and_by_the_rules_of_the_method_used(alarm, why):
    words = why(alarm)
    assert "There were 42 posts, where 2" in words
    assert "less than once a century" in words
    assert "Set aside: One or two people may have written these unsigned posts." in words
    detect_events(Method("paper", min_mu_max=50), now=NOW)
    words = why(alarm)
    assert "too weak to be an event" in words
    assert "<td>40.0</td><td>at least 50</td>" in words
    assert "chance" not in words


def test_only_an_annotator_overrules_and_it_is_on_record(alarm, signed_in, client, why):
    url = f"/events/{alarm.id}/overrule/"
    assert signed_in("viewer").post(url, {"overruled": "yes"}).status_code == 403
    assert client.post(url, {"overruled": "maybe"}).status_code == 400
    assert client.post(f"/events/{10**30}/overrule/", {"overruled": "yes"}).status_code == 404
    for _ in range(2):
        assert client.post(url, {"overruled": "yes"}).status_code == 302
    assert list(Event.objects.events().filter(kind="alarm")) == [alarm]
    assert [action.user for action in alarm.actions.all()] == [client.user]
    assert "Set it aside again" in why(alarm)


def test_it_gives_the_count_that_was_judged_when_one_account_repeats_itself(study, why):
    study.analyse(background(range(20)) + burst(19) + burst(19, 100, author="bot"))
    assert "the 142 posts count as 43, where 2" in why(study.alarms()[0])
