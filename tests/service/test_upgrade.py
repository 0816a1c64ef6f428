"""`previous_release.dump.gz` is version 0.1.0's `backup` of a small invented study.

It has a flood in Leeds (an alarm) and a fire in Cardiff (a topic), both labelled and triaged. Its
database had the extensions that the postgis/postgis image adds.
"""

import gzip
import json
import subprocess
from pathlib import Path

import pytest
from django.core.management import call_command
from django.test import Client

from eventsite.embedded import runtime
from tests.clients import Mirror

STOCK_EXTENSIONS = ("postgis", "postgis_topology", "fuzzystrmatch", "postgis_tiger_geocoder")
# Columns are named, so that later migrations may add others.
KEPT = {
    "detection_post": "created_at, id, author, lon, lat, external_id, text",
    "detection_event": 'id, kind, group_id, area_id, start, "end", post_count',
    "detection_dailycount": "group_id, area_id, day, post_count",
    "detection_area": "id, name, shape::text",
    "detection_keywordgroup": "id, name, aliases::text",
    "detection_label": "event_id, user_id, verdict, labelled_at",
    "detection_triage": "event_id, state, owner_id",
    "detection_action": "id, event_id, kind, after::text",
    "detection_correction": "post_id, keep",
    "detection_erasure": "kind, digest",
    "summaries_article": "id, title, url, published_at",
    "summaries_storyevent": "story_id, event_id",
    "summaries_linkmark": "event_id, article_id, is_right",
    "eventsite_token": "user_id, name, digest, revoked_at",
    "eventsite_subscription": "user_id, channel, address, secret",
}


def follow_changes():
    """Print what a client with the old token sees after migrating, and after a detection."""
    mirror = Mirror(
        Client(headers={"Authorization": "Token previous-release", "Host": "localhost"})
    )
    for _ in range(2):
        mirror.catch_up()
        print(json.dumps(mirror.events))
        call_command("detect")


@pytest.fixture
def backup(tmp_path):
    packed = Path(__file__).with_name("previous_release.dump.gz")
    (tmp_path / "backup").write_bytes(gzip.decompress(packed.read_bytes()))
    return tmp_path / "backup"


def kept(rig):
    return {table: set(rig.sql(f"SELECT {names} FROM {table}")) for table, names in KEPT.items()}


@pytest.mark.parametrize("way", ["in place", "restored", "restored to the stock image"])
def test_the_previous_releases_data_keeps_its_rows_ids_and_tokens(rig, backup, way):
    rig.reset()
    address = f"--dbname={rig.env['DATABASE_URL']}"
    subprocess.run([runtime.program("pg_restore"), "-1", address, backup], check=True)
    before = kept(rig)
    assert all(before.values())
    assert len(before["detection_post"]) == 241
    if way != "in place":
        rig.reset()
        for extension in STOCK_EXTENSIONS if "stock" in way else ():
            rig.sql(f"CREATE EXTENSION {extension}")
        rig.run("restore", backup)

    opened, detected = map(json.loads, rig.call(follow_changes).splitlines())
    for table, rows in kept(rig).items():
        assert before[table] <= rows, table
    for events in (opened, detected):
        standing = {id_: e for id_, e in events.items() if e["standing"] == "event"}
        assert {id_: (e["kind"], e["post_count"]) for id_, e in standing.items()} == {
            "1": ("alarm", 42),
            "3": ("topic", 30),
        }
        assert "canal bank" in " ".join(events["1"]["terms"])
        assert "Canal bank collapses in Leeds" in [link["title"] for link in events["1"]["news"]]
        assert all(event["top_posts"] for event in standing.values())
