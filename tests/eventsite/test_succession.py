"""An event keeps the team's work through new areas, and leads on to whatever replaces it."""

import json

import pytest

from detection.models import Event, Label, Triage
from detection.pipelines.places.areas import import_areas
from detection.pipelines.review.labels import set_label
from detection.pipelines.review.triage import set_triage
from eventsite.api.serializers import EventSerializer
from eventsite.dashboard.views.event import report_of
from tests.study import CARDIFF, LEEDS, NOW, TOWNS, background, burst, in_every_town, posts_on

YORK = {"lon": -1.08, "lat": 53.96}


@pytest.fixture
def redraw(study, write):
    """Put in use a box around the towns that are given for each name."""

    def box(towns):
        lons, lats = ([town[axis] for town in towns] for axis in ("lon", "lat"))
        w, s, e, n = min(lons) - 0.1, min(lats) - 0.1, max(lons) + 0.1, max(lats) + 0.1
        return {"type": "Polygon", "coordinates": [[[w, s], [e, s], [e, n], [w, n], [w, s]]]}

    def redraw(**areas):
        features = [
            {"type": "Feature", "properties": {"name": name}, "geometry": box(towns)}
            for name, towns in areas.items()
        ]
        layer = json.dumps({"type": "FeatureCollection", "features": features})
        import_areas(write(layer, "areas.geojson"), now=NOW)
        study.detect()

    return redraw


def escalate(event, user):
    set_label(event, user.id, {"verdict": "event"}, now=NOW)
    set_triage(event, user.id, "escalated", user, seen_version=0, now=NOW)


def listed():
    events = Event.objects.events().order_by("area__name")
    return list(events.values_list("id", "area__name", "triage__state"))


def test_a_renamed_area_keeps_its_event_label_and_escalation(event, redraw, admin_user):
    escalate(event, admin_user)
    redraw(Loidis=[LEEDS], Cardiff=[CARDIFF])
    assert listed() == [(event.id, "Loidis", "escalated")]
    assert Label.objects.get().event == event


def test_events_follow_their_posts_and_not_their_areas_names(study, redraw):
    usual = in_every_town(range(20))
    study.analyse(usual + burst(19) + burst(19, 60, where=CARDIFF))
    (cardiff, *_), (leeds, *_) = listed()
    redraw(Cardiff=[LEEDS], Leeds=[CARDIFF])
    assert listed() == [(leeds, "Cardiff", None), (cardiff, "Leeds", None)]


def test_of_two_events_that_new_areas_join_one_leads_to_the_other(
    study, redraw, admin_client, admin_user
):
    usual = in_every_town(range(20)) + [r for n in range(20) for r in posts_on(n, 3, where=YORK)]
    study.watch()
    study.add(usual + burst(19) + burst(19, where=YORK))
    redraw(Leeds=[LEEDS], York=[YORK], Cardiff=[CARDIFF])
    leeds, york = Event.objects.events().order_by("area__name")
    escalate(york, admin_user)
    redraw(Yorkshire=[LEEDS, YORK], Cardiff=[CARDIFF])
    study.add(posts_on(19, 1, "tea"))
    study.detect()
    assert listed() == [(york.id, "Yorkshire", "escalated")]
    assert EventSerializer(report_of(leeds.id)).data["merged_into"] == york.id
    assert f'href="/events/{york.id}/"' in admin_client.get(f"/events/{leeds.id}/brief/").text


def test_an_event_everywhere_keeps_its_id_when_the_first_areas_show_it_to_be_local(
    study, admin_user
):
    study.watch()
    study.add(background(range(20)) + burst(19))
    study.detect()
    event = Event.objects.events().get()
    escalate(event, admin_user)
    study.build_areas()
    study.detect()
    assert listed() == [(event.id, "Leeds", "escalated")]


def test_a_rise_that_spreads_hands_on_its_escalation_and_owner(study, admin_client, admin_user):
    study.analyse(in_every_town(range(20)) + burst(19))
    (local,) = study.alarms()
    escalate(local, admin_user)
    study.add([row for town in TOWNS[1:] for row in burst(19, where=town)])
    study.detect()
    wider = Event.objects.events().get()
    assert (wider.triage.state, wider.triage.owner) == (Triage.State.ESCALATED, admin_user)
    assert sorted(wider.actions.values_list("kind", flat=True)) == ["owner", "state"]
    assert (
        f'work is on: <a href="/events/{local.id}/">'
        in admin_client.get(f"/events/{wider.id}/").text
    )
