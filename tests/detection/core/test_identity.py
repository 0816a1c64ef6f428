from datetime import UTC, datetime
from hashlib import blake2b

import polars as pl
from hypothesis import given
from hypothesis import strategies as st
from xxhash import xxh3_64_digest

from detection.core.identity import identify, shown_ids

POSTS = pl.DataFrame({"external_id": ["7", None], "author": [None, "ann"]}).with_columns(
    created_at=datetime.fromtimestamp(1_600_000_000, UTC), text=pl.lit("flu"), lon=-1.5, lat=53.0
)


def keyed(data, signed):
    return int.from_bytes(
        blake2b(data, digest_size=8, key=b"one").digest(), "little", signed=signed
    )


def test_the_recipe_stays_as_stored_posts_have_it():
    made_up = keyed(b"ann\x1f-150000\x1f5300000\x1f1600000000\x1fflu", signed=False)
    posts = identify(POSTS, b"one")
    assert posts["author"].to_list() == [None, keyed(b"ann", signed=True)]
    assert posts["external_id"].to_list() == ["7", f"p{made_up}"]
    assert posts["id"][0] == int.from_bytes(xxh3_64_digest(b"7\x1f1600000000\x1fflu"), signed=True)


def test_what_could_give_away_an_author_or_a_position_depends_on_the_key():
    one, two = (
        identify(POSTS, key).select("author", "external_id").row(1) for key in (b"one", b"two")
    )
    assert set(one).isdisjoint(two)


@given(st.lists(st.tuples(st.sampled_from(["", "at://", "https://"]), st.text()).map("".join)))
def test_shown_ids_name_no_author_stay_apart_and_survive_an_export(ids):
    shown = shown_ids(pl.Series(ids, dtype=pl.String), b"one")
    assert not any(name.startswith(("at://", "https://")) for name in shown)
    assert shown.n_unique() == len(set(ids))
    assert shown_ids(shown, b"one").equals(shown)
