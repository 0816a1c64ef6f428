"""One post, as each network and tool writes it."""

import json
from datetime import UTC, datetime

import polars as pl

from detection.sources.posts.post_files import Contents, read_all
from detection.sources.tables import bad_rows

NOW = datetime(2022, 1, 1, tzinfo=UTC)
TIME = datetime(2021, 5, 13, 9, 30, tzinfo=UTC)
ISO = "2021-05-13T09:30:00.000Z"
ID = "1392771234567890123"
TEXT = "Fever & chills <again>\nمرة أخرى"
ESCAPED = "Fever &amp; chills &lt;again&gt;\nمرة أخرى"
DID = "did:plc:abc"
URI = f"at://{DID}/app.bsky.feed.post/3k"

V1_PLACE = {
    "full_name": "Leeds, England",
    "place_type": "city",
    "bounding_box": {"coordinates": [[[-1.8, 53.7], [-1.8, 53.9], [-1.3, 53.9], [-1.3, 53.7]]]},
}
V2_PLACE = {
    "id": "p1",
    "full_name": "Leeds, England",
    "place_type": "city",
    "geo": {"bbox": [-1.8, 53.7, -1.3, 53.9]},
}


def tweet(**fields):
    return {
        "created_at": "Thu May 13 09:30:00 +0000 2021",
        "id": 1.39277e18,
        "id_str": ID,
        "text": ESCAPED,
        "user": {"id_str": "77", "location": "Otley"},
        "place": V1_PLACE,
        "lang": "en",
    } | fields


def x_post(**fields):
    return {
        "id": ID,
        "created_at": ISO,
        "text": ESCAPED,
        "author_id": "77",
        "geo": {"place_id": "p1"},
        "lang": "en",
    } | fields


def x_page(*posts):
    includes = {
        "users": [{"id": "77", "location": "Otley"}],
        "places": [V2_PLACE],
        "tweets": [x_post(id="5", text="only quoted")],
    }
    return {"data": list(posts), "includes": includes, "errors": [{"title": "Not Found Error"}]}


def commit(**fields):
    record = {"text": TEXT, "createdAt": "2021-05-13T11:30:00.12345678+02:00", "langs": ["en-GB"]}
    base = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3k"}
    return base | {"record": record} | fields


def jetstream(did=DID, **fields):
    return {"did": did, "time_us": 1, "kind": "commit", "commit": commit(**fields)}


def status(**fields):
    return {
        "id": "1",
        "uri": "https://example.org/users/ann/statuses/1",
        "created_at": ISO,
        "visibility": "public",
        "language": "en",
        "content": '<p>Fever &amp; <a href="/tags/c"><span>chills</span></a> &lt;again&gt;<br />'
        "مرة أخرى</p>",
        "account": {"acct": "ann", "url": "https://example.org/@ann"},
    } | fields


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def read(file, contents=None):
    """Return the good rows, and a line for each bad one."""
    batches = list(read_all(file, contents or Contents(), now=NOW))
    rejections = [line for _, rows in batches for line in bad_rows.rejections("f", rows)]
    return pl.concat(bad_rows.good_rows(rows) for _, rows in batches), rejections
