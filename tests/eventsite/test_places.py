import csv
import io

import pytest
from django.core.management import call_command
from django.template import Context, Template

from detection.core.errors import UserError
from detection.models import Area, Event, Post, Topic, TopicPost
from detection.models.gazetteer import FollowedPlace, OwnPlace
from summaries.pipelines.post_places import places_of_posts
from tests.study import background, posts_on

MARKET = "name,lon,lat\nKirkgate Market,-1.539,53.797\n"


def test_geotag_answers_every_row_in_order(write, capfd):
    rows = 'text,profile_location\nSnow in Perth,\n,\nhello,"leeds, uk"\nat Kirkgate Market,\n'
    places = write(MARKET, "places.csv").path
    call_command("geotag", str(write(rows).path), region=["Scotland"], places=str(places))
    answer = list(csv.DictReader(io.StringIO(capfd.readouterr().out)))
    assert [
        (row["place"], row["lat"][:2], row["precision"], row["placed_by"]) for row in answer
    ] == [
        ("Perth", "56", "city", "text"),
        ("", "", "", ""),
        ("Leeds", "53", "city", "profile"),
        ("Kirkgate Market", "53", "neighbourhood", "text"),
    ]


def followed():
    return list(FollowedPlace.objects.order_by("id").values_list("name", "keywords"))


def test_the_region_command_sets_adds_and_removes(db):
    call_command("region", "Wales", "الكويت")
    call_command("region", "--add", "leeds", "--keyword", "#lufc", "--remove", "wales")
    expected = [("Kuwait", []), ("Leeds, England, United Kingdom", ["#lufc"])]
    assert followed() == expected
    with pytest.raises(UserError, match='no place is known as "Narnia"'):
        call_command("region", "Scotland", "Narnia")
    assert followed() == expected
    call_command("region", "--clear")
    assert followed() == []


def test_stored_posts_are_placed_again_and_counted_in_their_new_area(study):
    study.watch()
    study.add(posts_on(0, 30) + posts_on(0, 1, "flood at Kirkgate Market", {}))
    study.build_areas()
    call_command("import_places", str(study.file(MARKET).path))
    call_command("region", "--place-again")
    study.detect()
    assert list(study.counts().values()) == [31]
    assert Post.objects.filter(placed_by="gps").count() == 30


def test_named_towns_make_areas_of_their_size_but_only_in_the_region(study):
    study.add(posts_on(0, 30, "rain in Riyadh", {}) + posts_on(0, 40, "rain in Paris", {}))
    assert [area.name for area in study.build_areas()] == ["Paris", "Riyadh"]
    call_command("region", "Saudi Arabia")
    (riyadh,) = study.build_areas()
    _, south, _, north = riyadh.shape.extent
    assert 30 < (north - south) * 111 < 45


def test_an_admin_sets_the_region_and_tries_it(signed_in):
    client, url = signed_in("admin"), "/settings/region/"
    client.post(url, {"add": "Scotland", "keywords": "#alba, <b>jock</b>"})
    page = client.get(url, {"text": "Snow in Perth"}).text
    assert "Perth, Scotland, United Kingdom" in page
    assert "In the region" in page
    assert "<b>jock" not in page
    assert "no place is known" in client.post(url, {"add": "Narnia"}, follow=True).text
    client.post(url, {"file": io.BytesIO(MARKET.encode()), "remove": ""})
    client.post(url, {"remove": "Scotland, United Kingdom"})
    assert (followed(), OwnPlace.objects.get().name) == ([], "Kirkgate Market")


def render(event):
    return Template("{% load places %}{% event_places event %}").render(Context({"event": event}))


@pytest.mark.parametrize(
    ("text", "about"), [("flood in Cologne", "Köln"), ("flood in Leeds, England", None)]
)
def test_an_alarm_shows_its_mix_and_the_other_place_that_it_is_about(study, text, about):
    burst = [row for n in range(30) for row in posts_on(30, 1, f"{text} at lock{n}")]
    burst += posts_on(30, 10, "a flood here in Leeds", {})
    study.analyse(background(range(30)) + burst)
    (event,) = study.alarms()
    found = places_of_posts(event)
    assert (found.placed_by, found.sent_from.name) == ({"gps": 30, "text": 10}, "Leeds")
    assert (found.about and found.about.name) == about
    assert ("Köln" in render(event), "75%" in render(event)) == (bool(about), True)


def test_a_topic_placed_by_its_text_claims_no_origin(study):
    study.add(posts_on(0, 3, "سيول في جدة", {}) + posts_on(0, 1, "سيول", {}))
    post = Post.objects.first()
    event = Event.objects.create(
        **dict.fromkeys(("start", "end"), post.created_at.date()),
        **dict.fromkeys(("created_at", "updated_at"), post.created_at),
        **{"post_count": 4, "expected_count": 0, "post_digest": 0, "settings": {}},
        kind="topic",
        area=Area.objects.everywhere(),
        risen_days=[],
    )
    topic = Topic.objects.create(event=event)
    for post in Post.objects.all():
        TopicPost.objects.create(topic=topic, created_at=post.created_at, post_id=post.id)
    found = places_of_posts(event)
    assert (found.placed_by, found.unplaced, found.sent_from) == ({"text": 3}, 1, None)
    assert "not where they were sent" in render(event)
