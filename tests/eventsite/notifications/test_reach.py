"""Whom a rise reaches as it is found, spreads or returns."""

from datetime import UTC, datetime, time

import pytest

from detection.models import Event
from eventsite import cycle
from eventsite.models import Subscription
from eventsite.notifications.stage import announce
from summaries.pipelines.news import articles
from tests.made_events import make_event
from tests.study import CARDIFF, LEEDS, NOW, TOWNS, burst, day, in_every_town, posts_on
from tests.topic_posts import FIRE, quiet_days, topic_posts

BRISTOL, NORWICH = {"lon": -2.59, "lat": 51.45}, {"lon": 1.29, "lat": 52.63}
NOTTINGHAM = {"lon": -1.15, "lat": 52.95}


def run_after(number, only=("detection", "summaries", "notices")):
    now = datetime.combine(day(number + 1), time(1), UTC)
    cycle.run_daily(now=now, only=only).raise_first()


def told(subscription):
    return subscription.notice_set.exclude(sent_at=None).count()


def test_a_topic_in_four_towns_reaches_each_of_them_whether_or_not_it_is_an_area(study, subscribe):
    study.watch()
    study.add(
        quiet_days(range(10)) + posts_on(0, 40, "tea", CARDIFF) + posts_on(0, 40, "tea", BRISTOL)
    )
    study.build_areas()
    towns = [LEEDS, BRISTOL, NORWICH, NOTTINGHAM]
    study.add(
        [r for n, town in enumerate(towns) for r in topic_posts(9, FIRE, 12, seed=n, where=town)]
    )
    names = ["Leeds", *(f"{town}, England, United Kingdom" for town in ("Bristol", "Norwich"))]
    subscriptions = [subscribe(areas=[name]) for name in (*names, "Cardiff")]
    run_after(9, only=None)
    assert Event.objects.events().topics().get().area.name == "England"
    assert [told(each) for each in subscriptions] == [1, 1, 1, 0]


@pytest.mark.parametrize("elsewhere", [40, 200])
def test_a_rise_that_spreads_is_told_once_and_its_link_leads_on(
    study, subscribe, receiver, admin_client, elsewhere
):
    subscriptions = [subscribe(areas=["Leeds"]), subscribe()]
    study.watch()
    study.add(in_every_town(range(20)) + burst(19))
    study.build_areas()
    run_after(19)
    study.add([row for town in TOWNS[1:] for row in burst(19, elsewhere, where=town)])
    run_after(19)
    wider = Event.objects.events().get(scope="nationwide")
    assert [told(each) for each in subscriptions] == [1, 1]
    (first,) = receiver.notices()[0]["data"]["stories"][0]["events"]
    page = admin_client.get(f"/events/{first['id']}/").text
    assert "This rise has spread" in page
    assert f'href="/events/{wider.id}/"' in page
    assert "Withdrawn" not in page


@pytest.mark.parametrize(
    ("choices", "areas"),
    [
        ({"areas": ["Everywhere"]}, {"Leeds", "Cardiff", "Everywhere"}),
        ({"areas": ["Everywhere", "Leeds"]}, {"Leeds", "Cardiff", "Everywhere"}),
        ({"areas": ["Leeds"], "wants_nationwide": "on"}, {"Leeds", "Everywhere"}),
        ({"areas": ["Leeds"]}, {"Leeds"}),
    ],
)
def test_everywhere_means_all_and_a_town_may_decline_nationwide_rises(
    admin_client, receiver, choices, areas
):
    make_event()
    make_event(area="Cardiff")
    make_event(area="Everywhere", scope="nationwide")
    form = {"address": receiver.url, "is_digest": "False", "min_severity": "0.0"}
    admin_client.post("/subscriptions/webhook/", form | choices)
    assert Subscription.objects.exists()
    announce(now=NOW)
    stories = [notice["data"]["stories"][0] for notice in receiver.notices()]
    assert {story["events"][0]["area"]["name"] for story in stories} == areas


def test_an_outbreak_is_told_again_only_when_it_flares_up(study, subscribe):
    def report(number, title):
        row = f"{day(number)}T09:00:00Z,{title},https://ministry.example/{number}"
        file = study.file(f"published_at,title,url\n{row}")
        use = articles.Use(watch=True, trusted=True)
        articles.import_file(file, now=NOW, on_rejection=print, use=use)
        run_after(number)
        return told(subscription)

    study.watch("type,group,alias\ndisease,cholera,cholera\n")
    subscription = subscribe()
    assert report(0, "Cholera outbreak in Mozambique kills 12") == 1
    assert report(2, "Mozambique confirms 340 cholera cases") == 1
    assert report(14, "New cholera outbreak fills wards in Mozambique with 50 cases") == 2
    assert report(15, "Cholera deaths in Mozambique reach 30") == 2
    first, again = Event.objects.events().outbreaks()
    assert first.in_story.story == again.in_story.story
