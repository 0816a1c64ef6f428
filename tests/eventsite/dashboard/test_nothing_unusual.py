"""What the list and a series say of a day with no event."""

import pytest

from detection.core.method import Method
from detection.models import Event
from tests.study import KEYWORDS, TOWNS, argument, background, burst, day, in_every_town, posts_on
from tests.topic_posts import texts


def pages(client, number):
    choices = f"?area=Leeds&keyword_group=flood&since={day(number)}&until={day(number)}"
    return [client.get(path + choices).text for path in ("/", "/counts/series/")]


def test_an_area_inside_a_rise_everywhere_leads_to_it(study, admin_client):
    study.analyse(in_every_town(range(20)) + [r for town in TOWNS for r in burst(19, where=town)])
    everywhere = Event.objects.events().get()
    for page in pages(admin_client, 19):
        assert "Nothing unusual" not in page
        assert f'everywhere on these days. <a href="/events/{everywhere.id}/">' in page
    assert "Nothing unusual" in pages(admin_client, 18)[1]


def test_a_rise_that_was_set_aside_is_named_with_its_reason(study, admin_client):
    study.analyse(background(range(19)) + background([19], matches=0) + argument(19))
    (alarm,) = study.alarms()
    for page in pages(admin_client, 19):
        assert "A rise was set aside" in page
        assert f'unsigned posts. <a href="/events/{alarm.id}/">' in page
        assert "would have been noticed" not in page


@pytest.mark.parametrize("choice", ["kind=topic", "state=closed", "area=Cardiff"])
def test_choices_that_hide_events_lead_to_them(admin_client, event, choice):
    page = admin_client.get(f"/?{choice}&since={day(19)}")
    assert "Nothing unusual" not in page.text
    assert "Events that your choices hide: 1" in page.text
    rows = admin_client.get(page.context["empty"].hidden.url).context["rows"]
    assert [row.report.event for row in rows] == [event]


@pytest.mark.parametrize(
    ("method", "event_type", "latest"),
    [
        pytest.param("best", "weather", [0], id="unrelated posts need a strong rise"),
        pytest.param("best", "weather", [3, 2, 0], id="after high days"),
        pytest.param("best", "disease", [0], id="an illness needs no subject"),
        pytest.param("paper", "weather", [0], id="mu_max asks more than C2"),
    ],
)
def test_as_many_more_posts_as_a_series_asks_list_an_event(
    study, settings, admin_client, method, event_type, latest
):
    def more_needed():
        query = f"?keyword_group=flood&area=Leeds&since={day(29)}"
        return admin_client.get("/counts/series/" + query).context["more_needed"]

    def add(how_many):
        unrelated = texts("", how_many, seed=how_many)
        study.add([row for text in unrelated for row in posts_on(29, 1, f"flood {text}")])
        study.detect()

    settings.METHOD = Method(method, min_mu_max=6)
    usual = [*(n % 2 for n in range(30 - len(latest))), *latest]
    study.watch(KEYWORDS.replace("weather", event_type))
    study.add(
        [r for n, posts in enumerate(usual) for r in background([n], posts) + posts_on(n, 3, "tea")]
    )
    study.build_areas()
    study.detect()
    needed = more_needed()
    add(needed - 1)
    assert (more_needed(), Event.objects.events().count()) == (1, 0)
    add(1)
    assert (more_needed(), study.alarms()[-1].standing) == (0, "event")
