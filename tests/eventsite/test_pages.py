import pytest
from django.contrib.auth.models import User

from detection.models import Label
from eventsite import cycle
from tests.study import background, burst, news_on


@pytest.mark.parametrize("path", ["/", "/events/1/", "/events/1/label/"])
def test_pages_need_a_sign_in(client, db, path):
    assert client.get(path).url == f"/sign-in/?next={path}"


def test_the_map_shows_each_areas_events_under_the_filter(admin_client, event):
    def counts(query):
        features = admin_client.get(f"/?{query}").context["map"]["areas"]["features"]
        return {area["properties"]["name"]: area["properties"]["count"] for area in features}

    assert counts("") == counts("area=Leeds&keyword_group=flood") == {"Leeds": 1, "Cardiff": 0}
    assert counts("since=2021-03-22") == counts("area=Cardiff") == {"Leeds": 0, "Cardiff": 0}


def test_a_bad_date_is_explained(admin_client, event):
    response = admin_client.get("/?since=soon&page=x")
    assert response.status_code == 400
    assert "Enter a valid date" in response.text


def test_an_empty_list_says_why(admin_client, study, monkeypatch):
    assert "no posts yet" in admin_client.get("/").text
    study.analyse(background(range(5)))
    assert "too little history" in admin_client.get("/").text
    study.add(background(range(5, 15)))
    assert "10 days are waiting" in admin_client.get("/").text
    study.detect()
    assert "Nothing unusual" in admin_client.get("/").text
    monkeypatch.setattr(cycle, "summarise_events", lambda method: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        study.detect()
    assert "last run of summaries failed" in admin_client.get("/").text


def test_an_events_page_has_counts_terms_posts_and_news(admin_client, event):
    response = admin_client.get(f"/events/{event.id}/")
    bars = response.context["chart"].bars
    assert [bar.count for bar in bars] == [2] * 5 + [None] * 2 + [2] * 13 + [42, 2, 2, 2]
    assert [bar.day for bar in bars if bar.in_alarm] == [event.start]
    for words in ("42 posts from 42 people", "canal bank", "gave way", "Canal bank collapses"):
        assert words in response.text
    assert "53.8," not in response.text


def test_a_withdrawn_events_page_still_opens(admin_client, event, study):
    study.watch("type,group,alias\nfood,lunch,lunch\n", replace=True)
    study.detect()
    assert "was withdrawn" in admin_client.get(f"/events/{event.id}/").text


def test_markup_in_posts_keywords_and_news_stays_text(admin_client, study):
    markup = "</script><img src=x onerror=alert(1)>"
    study.watch(f"type,group,alias\n{markup},{markup},flooded\n")
    study.add_news(news_on(20).replace("collapses", markup))
    study.add(background(range(21)) + [row | {"text": row["text"] + markup} for row in burst(20)])
    study.build_areas()
    study.detect()
    for path in ("/", f"/events/{study.alarms()[0].id}/"):
        page = admin_client.get(path).text
        assert "&lt;img src=x" in page
        assert "<img src=x" not in page


def test_a_label_replaces_the_persons_earlier_one(admin_client, event):
    for verdict in ("event", "not_event"):
        page = admin_client.post(f"/events/{event.id}/label/", {"verdict": verdict}, follow=True)
    assert Label.objects.get().verdict == "not_event"
    assert "Your label: not an event" in page.text
    assert admin_client.post(f"/events/{event.id}/label/", {"verdict": "?"}).status_code == 400


def test_a_viewer_cannot_label(client, event):
    client.force_login(User.objects.create(username="viewer"))
    assert "Not an event" not in client.get(f"/events/{event.id}/").text
    assert client.post(f"/events/{event.id}/label/", {"verdict": "event"}).status_code == 403
