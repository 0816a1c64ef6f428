from datetime import UTC, datetime
from hashlib import blake2b

import polars as pl
from xxhash import xxh3_64_digest

from detection.core.identity import hash_authors, identify


def test_an_authors_hash_depends_on_the_key():
    digest = blake2b(b"ann", digest_size=8, key=b"one").digest()
    expected = int.from_bytes(digest, "little", signed=True)
    authors = pl.Series(["ann", None, "ann"])
    assert hash_authors(authors, b"one").to_list() == [expected, None, expected]
    assert hash_authors(authors, b"two")[0] != expected


def test_the_recipe_for_ids_stays_as_stored_posts_have_it():
    time = datetime.fromtimestamp(1_600_000_000, UTC)
    posts = pl.DataFrame(
        {"external_id": ["7", None], "created_at": time, "text": "flu", "author": 5}
    ).with_columns(lon=-1.5, lat=53.0)
    made_up = int.from_bytes(xxh3_64_digest(b"5\x1f-150000\x1f5300000\x1f1600000000\x1fflu"))
    identified = identify(posts)
    assert identified["external_id"].to_list() == ["7", f"p{made_up}"]
    assert identified["id"][0] == int.from_bytes(
        xxh3_64_digest(b"7\x1f1600000000\x1fflu"), signed=True
    )
