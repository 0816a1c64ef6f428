"""The filter, the map, subscriptions and exports go by where a story happened."""

import csv
import io
import json
from dataclasses import asdict

import pytest
import shapely

from detection.core.geo.place import Place, full_names_around
from detection.core.geo.scope import look_up
from detection.models import Area, Event
from detection.sources.gazetteer import world
from eventsite.events.event_filter import EventFilter
from eventsite.models import Subscription
from eventsite.notifications.matching import events_for, lapsed_names
from summaries.models import Summary
from tests.made_events import area_named, make_event
from tests.study import CARDIFF, background, burst, day


def happened(name, *, counted_in="Everywhere", **fields):
    event, place = make_event(area=counted_in, **fields), name and look_up(name, world())
    Summary.objects.create(
        event=event,
        title=name or "Nowhere",
        place=asdict(Place.of(place, world())) if name else None,
        lies_in=full_names_around(place, world()) if name else [],
        **dict.fromkeys(("terms", "gist_top", "summary_top"), ()),
        **dict.fromkeys(("event_revision", "gist_size"), 0),
    )
    return event


def draw(name, *box):
    shape = shapely.MultiPolygon([shapely.box(*box, ccw=False)])
    Area.objects.filter(id=area_named(name).id).update(shape=shape.wkb_hex)


@pytest.fixture
def stories(db):
    draw("Clydeside", -4.5, 55.7, -4, 56)
    draw("Birmingham", -2, 52.4, -1.8, 52.6)
    draw("Middle", -4.4, 56, -3, 57)  # It holds the made-up centre of Scotland.
    for name in ("Glasgow", "Scotland", "United Kingdom", "Birmingham, Alabama", None):
        happened(name)
    happened("Gaza", counted_in="Birmingham")


def titles(events):
    return set(events.values_list("summary__title", flat=True))


def test_the_filter_takes_places_and_areas(stories):
    for query, expected in [
        ({"area": "glasgow"}, {"Glasgow"}),
        ({"area": "Scotland"}, {"Glasgow", "Scotland"}),
        ({"area": "Scotland, United Kingdom"}, {"Glasgow", "Scotland"}),
        ({"area": "United Kingdom"}, {"Glasgow", "Scotland", "United Kingdom"}),
        ({"area": "Clydeside"}, {"Glasgow"}),
        ({"area": "Middle"}, set()),
        ({"area": "Birmingham"}, {"Gaza"}),
        ({"area": "Birmingham, Alabama, United States"}, {"Birmingham, Alabama"}),
        ({"area": "%' OR ''='"}, set()),
        ({"bbox": "-87,33,-86,34"}, {"Birmingham, Alabama"}),
        ({"q": "kingdom glas"}, {"Glasgow"}),
    ]:
        chosen = EventFilter(query)
        assert chosen.is_valid()
        assert titles(chosen.events()) == expected, query


def test_the_map_has_each_story_once_at_its_place(admin_client, stories):
    glasgow = Event.objects.get(summary__title="Glasgow")
    happened(None, beside=glasgow, severity=2)
    happened("Leeds", beside=glasgow, severity=1)
    page = admin_client.get("/")
    marks = {mark["name"]: mark for mark in page.context["map"]["marks"]}
    assert set(marks) == {"Glasgow", "Scotland", "United Kingdom", "Birmingham", "Gaza"}
    assert (marks["Glasgow"]["ids"], marks["Glasgow"]["outline"]) == ([glasgow.id], None)
    assert marks["Glasgow"]["point"] == pytest.approx([55.86, -4.25], abs=0.02)
    scotland = shapely.from_geojson(admin_client.get(marks["Scotland"]["outline"]).content)
    assert shapely.contains_xy(scotland, [-4.25, -1.55], [55.86, 53.8]).tolist() == [True, False]
    assert admin_client.get("/places/outline/?name=Atlantis%00").status_code == 404
    assert "Stories with no place: 1" in page.text
    unplaced = admin_client.get("/?unplaced=true").context["rows"]
    assert [row.report.title for row in unplaced] == ["Nowhere"]


def test_a_story_is_told_by_its_strongest_event_in_any_order(admin_client, db):
    first = happened("Glasgow", day=day(1), severity=30)
    happened("Leeds", day=day(3), beside=first)
    (row,) = admin_client.get("/?order=newest").context["rows"]
    assert (row.report.title, row.start, row.end) == ("Glasgow", day(1), day(3))


def test_anyone_may_subscribe_to_a_place_that_is_no_area(admin_client, stories):
    choices = {"min_severity": "0.0", "place": "scotland"}
    assert (
        admin_client.post("/subscriptions/atom/", choices | {"place": "Xyzzy"}).status_code == 400
    )
    admin_client.post("/subscriptions/atom/", choices)
    subscription = Subscription.objects.get()
    assert (subscription.areas, lapsed_names(subscription)) == (["Scotland, United Kingdom"], [])
    assert titles(events_for(subscription)) == {"Glasgow", "Scotland"}


def test_a_topic_in_two_towns_reaches_the_subscribers_of_each(study):
    study.finds_topics = True
    study.analyse(background(range(30)) + burst(20) + burst(20, where=CARDIFF))
    for town in ("Leeds", "Cardiff"):
        assert events_for(Subscription(areas=[town])).topics().exists(), town
    assert not events_for(Subscription(areas=["Bristol"])).topics().filter(scope="local").exists()


def test_exports_give_the_place_and_wind_outer_rings_counter_clockwise(admin_client, stories):
    make_event(area="Clydeside")
    features = json.loads(admin_client.get("/export/?format=geojson").getvalue())["features"]
    shapes = {f["properties"]["title"]: f["geometry"] for f in features}
    assert (shapes["Glasgow"]["type"], shapes["Nowhere"]) == ("Point", None)
    for title in ("Scotland", "Flood in Clydeside"):
        assert all(part.exterior.is_ccw for part in shapely.geometry.shape(shapes[title]).geoms)
    text = admin_client.get("/export/?area=Glasgow").getvalue().decode("utf-8-sig")
    (row,) = csv.DictReader(io.StringIO(text))
    assert (row["place"], row["place_country"], row["place_precision"]) == ("Glasgow", "GB", "city")
    assert float(row["place_lon"]) == pytest.approx(-4.25, abs=0.02)
