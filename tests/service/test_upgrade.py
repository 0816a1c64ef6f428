"""`previous_release.sql` is a dump of a small study, analysed and labelled by version 0.1.0."""

import json
from pathlib import Path

from django.core.management import call_command
from django.test import Client

from tests.clients import Mirror

TOKEN = "previous-release"
KEPT = {
    "posts": "SELECT created_at, id, author, lon, lat, external_id, text FROM detection_post",
    "counts": "SELECT group_id, area_id, day, post_count FROM detection_dailycount",
    "areas": "SELECT id, name, shape::text FROM detection_area",
    "groups": "SELECT id, name, aliases::text FROM detection_keywordgroup",
    "articles": "SELECT id, title, url, published_at FROM summaries_article",
    "labels": "SELECT event_id, user_id, verdict, labelled_at FROM detection_label",
}


def follow_changes():
    """Print what a client with the old token sees after migrating, and after a detection."""
    mirror = Mirror(Client(headers={"Authorization": f"Token {TOKEN}", "Host": "localhost"}))
    for _ in range(2):
        mirror.catch_up()
        print(json.dumps({e["area"]["name"]: e for e in mirror.events.values()}))
        call_command("detect")


def test_the_previous_releases_database_keeps_its_rows_ids_and_tokens(rig):
    rig.reset()
    rig.sql(Path(__file__).with_name("previous_release.sql").read_text())
    before = {name: set(rig.sql(query)) for name, query in KEPT.items()}
    assert all(before.values())
    migrated, detected = map(json.loads, rig.call(follow_changes).splitlines())
    assert {name: set(rig.sql(query)) for name, query in KEPT.items()} == before
    ((labelled, *_),) = before["labels"]
    for event in (migrated["Leeds"], detected["Leeds"]):
        assert (event["id"], event["standing"], event["post_count"]) == (labelled, "event", 42)
        assert "canal bank" in " ".join(event["terms"])
        assert "Canal bank collapses in Leeds" in [link["title"] for link in event["news"]]
        assert event["top_posts"]
