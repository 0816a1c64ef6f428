"""Areas and local alarms where no file is ever uploaded."""

import pytest

from detection.models import Area, AreaSet
from detection.pipelines.live import first_areas, setup
from eventsite.accounts.roles import Role
from tests.clients import client_as
from tests.study import CARDIFF, NOW, background, burst, posts_on


@pytest.fixture
def send(watching):
    """Send posts through the API, run the cycle, and return the areas' names."""
    setup.add("ours", "api", now=NOW, languages=["en"])
    client = client_as("program", Role.ANNOTATOR)

    def send(rows):
        posts = [row | {"id": str(row["id"]), "lang": "en"} for row in rows]
        sent = client.post("/api/v1/posts/", {"posts": posts}, content_type="application/json")
        assert sent.json()["stored"] == len(rows)
        watching.detect()
        return sorted(Area.objects.on_map().values_list("name", flat=True))

    return send


def test_areas_grow_with_the_stream_and_give_a_local_alarm(send, watching):
    assert send(background(range(5))) == []
    assert send(background(range(5, 11))) == ["Cardiff"]
    assert send(background(range(11, 20))) == ["Cardiff", "Leeds"]
    send(background([20]) + burst(20))
    assert [alarm.standing for alarm in watching.alarms("Leeds")] == ["event"]
    assert AreaSet.objects.count() == 2


def test_areas_that_a_person_chose_stay(send, watching):
    send(posts_on(0, 40))
    watching.build_areas()
    assert send(posts_on(1, 90, where=CARDIFF)) == ["Leeds"]


def test_areas_settle_once_there_are_enough_posts_and_days(send, monkeypatch):
    monkeypatch.setattr(first_areas, "SETTLED_POSTS", 50)
    assert send(posts_on(0, 60)) == ["Leeds"]
    send([row for number in range(1, 14) for row in posts_on(number, 1)])
    assert send(posts_on(14, 90, where=CARDIFF)) == ["Leeds"]
